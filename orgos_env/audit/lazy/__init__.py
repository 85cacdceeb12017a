"""Policies that skip some of the reading, or all of it."""
