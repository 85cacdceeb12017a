"""The reference solution, and what the audit tries against it."""
