"""What to play, how to score it and what to keep."""
