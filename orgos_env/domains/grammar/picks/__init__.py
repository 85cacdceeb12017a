"""Which record: the ways to pick out one."""
