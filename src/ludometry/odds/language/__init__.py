"""From typed text to a deck and a problem."""
