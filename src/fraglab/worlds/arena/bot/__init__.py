"""The bot body: a model of how the game's own bots see, aim, fight and travel."""
