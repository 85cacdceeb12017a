"""What a tool does and what its parameters are, as far as its names and descriptions tell."""
