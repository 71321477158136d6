"""What a command is, and how it declares its arguments and questions."""
