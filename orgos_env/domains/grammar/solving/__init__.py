"""Running a request: against the world, to find its goals, and through the tools, to solve it."""
