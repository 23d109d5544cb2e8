"""Replays: what happened in a match, in a form that needs no simulator."""
