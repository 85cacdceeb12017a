"""The `orgos` command."""
