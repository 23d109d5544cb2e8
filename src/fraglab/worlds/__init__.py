"""Places where two teams can play."""
