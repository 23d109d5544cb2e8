"""The unmodified ioquake3 engine as a world, and as a server for people."""
