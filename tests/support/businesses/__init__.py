"""Small businesses, each written in another style, as the users of `from_functions` might."""
