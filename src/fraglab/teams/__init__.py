"""The three decisions that make a team: which weapon, which item, and who takes which role."""
