"""Which value: the ways to give an argument."""
