"""Games with people."""
