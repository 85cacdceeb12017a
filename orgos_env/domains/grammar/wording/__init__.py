"""Turning a request into what a person would write."""
