"""The built-in simulation of Quake III capture the flag."""
