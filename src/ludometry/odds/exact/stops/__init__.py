"""Methods for drawing until a condition that, once true, stays true however many more cards come.

The order of the cards then hardly matters: a game is still going after n cards if their unordered hand does
not meet the condition.
"""
