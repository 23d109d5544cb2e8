"""Capture the flag, with raw controls."""
