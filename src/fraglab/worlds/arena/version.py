"""The version of the arena's rules. No kernel imports this, so raising it compiles nothing."""

# Raise it with any change to the physics, the game or the bots after which a seed can give another
# match. A run that was stored without a version was played under version 1.
RULES_VERSION = 4
