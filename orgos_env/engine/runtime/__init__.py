"""An episode in progress: the stages of a call, and the grade."""
