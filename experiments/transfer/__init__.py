"""Does training here make a pretrained model better at tools that it has never seen? See docs/results.md."""
