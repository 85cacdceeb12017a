"""Why a clause cannot be done."""
