"""The vision agent's rooms, built on the arena's physics."""
