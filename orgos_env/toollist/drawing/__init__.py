"""Valid calls, with values that look real."""
