"""What to do: the clauses that change something."""
