"""What to report: the clauses that ask for an answer."""
