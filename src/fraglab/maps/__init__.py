"""Finding and reading maps, ours and Quake III's."""
