"""Mahjong Handle: Wordle with a winning hand of 14 tiles."""
