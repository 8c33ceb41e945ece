"""Methods for a single hand of fixed size. Each knows one sort of statistic, and gives None for others."""
