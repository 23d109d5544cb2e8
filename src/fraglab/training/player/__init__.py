"""Training a whole player: it imitates a script, and is then reinforced."""
