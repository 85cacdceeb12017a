"""A conversation about some tools: its turns, its results and its grade."""
