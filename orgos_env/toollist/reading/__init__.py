"""From a document, and the file beside it, to a list of tools."""
