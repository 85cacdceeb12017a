"""Records, the journal of changes to them, and the operations that read and write them."""
