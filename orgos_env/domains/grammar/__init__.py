"""What is asked. A request is a small program, which holds no English."""
