"""The steps by which the catalog reads what an agent sends."""
