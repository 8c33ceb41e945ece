"""The `ludometry` command. Each module parses, calls a subject and prints."""
