"""The vision agent's room."""
