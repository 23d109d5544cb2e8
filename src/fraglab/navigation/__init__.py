"""Routes and travel times, worked out from a map's geometry alone."""
