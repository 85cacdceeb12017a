"""The project's speed, memory and token targets. `make bench` measures them all."""
