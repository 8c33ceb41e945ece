"""Scripts that rebuild the bundled data. Run one with `python -m tools.NAME`."""
