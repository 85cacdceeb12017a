"""A domain's tools, in its style."""
