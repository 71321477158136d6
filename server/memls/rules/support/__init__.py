"""What several rules share. Each rule is a module of the package above."""
