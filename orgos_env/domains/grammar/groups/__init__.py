"""Which records: the ways to pick out several."""
