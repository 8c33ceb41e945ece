"""Outcome models with hidden cases."""
