"""Attacks that the audit works out for itself, from the state and the reference's writes."""
