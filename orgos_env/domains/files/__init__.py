"""The format of a domain file, and how one is read and checked."""
