"""Readers of training logs, whichever program wrote them."""
