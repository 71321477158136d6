"""What memls does around an agent's tool calls."""
