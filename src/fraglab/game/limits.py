"""Sizes that fraglab sets, not the game. This module imports nothing, so --help may use it."""

MOST_PER_SIDE = 16
MOST_PER_REAL_SIDE = 12  # the game modules have no memory for more bots
MOST_PLAYERS = 2 * MOST_PER_SIDE
MOST_MAP_ITEMS = 512
MOST_ITEMS = MOST_MAP_ITEMS + 128  # dropped ones included
MOST_BRUSHES = 100_000
MOST_MOVERS = 64
MOST_TRIGGERS = 1024
MOST_MINUTES = 24 * 60
MOST_WORKERS = 1024
