"""A domain's conversations: their script, what each reply must do, their play and their reference solution."""
