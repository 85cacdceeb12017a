"""The grammar of requests. A request is a small program, and each part of it is one file in a subpackage."""
