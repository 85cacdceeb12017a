"""Everything between a simulator and a language model."""
