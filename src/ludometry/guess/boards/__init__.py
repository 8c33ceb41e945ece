"""Several hidden words at once, as in Dordle and Quordle. Each guess is played on every board."""
