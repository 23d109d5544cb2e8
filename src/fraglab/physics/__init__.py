"""Collision and player movement."""
