"""The observer `senses-v0`: a player that hears, remembers, and knows its way about the map."""
