"""An episode of a domain: its briefing, its calls, its grade and its reference solution."""
