"""What a simulator's author writes with: apps, workflows, cases, rules and difficulties."""
