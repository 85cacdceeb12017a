"""Drawing a request into a world."""
