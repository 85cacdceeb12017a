"""Experiments that take hours, and so run outside CI."""
