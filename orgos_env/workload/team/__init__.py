"""The team at work: the rules, what is shown of it, and what goes on behind that."""
