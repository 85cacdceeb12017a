"""The rules of the handbook."""
