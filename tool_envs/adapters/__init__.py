"""Other frameworks. Each module imports its own, so this package imports none of them."""
