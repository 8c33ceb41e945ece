"""The engine for games whose answers can be listed."""
