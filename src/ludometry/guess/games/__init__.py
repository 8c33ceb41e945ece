"""The rules and word lists of each game."""
