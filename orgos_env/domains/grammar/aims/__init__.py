"""The parts that state an outcome, and leave it to the agent to find the calls."""
