"""How a drawn call is put into words, by the user and by the demonstrator."""
