"""The Riemann zeta spiral."""
