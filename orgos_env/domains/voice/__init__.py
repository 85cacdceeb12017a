"""How it is said: the English of requests, replies, pages and notes."""
