"""Finding what needs a person's judgement: notes that may be untrue, or that repeat each other."""
