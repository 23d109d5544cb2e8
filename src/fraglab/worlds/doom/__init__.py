"""ViZDoom, for the vision agent."""
