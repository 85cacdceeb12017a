"""An episode of a domain: its briefing, its handbook, its calls and its grade."""
