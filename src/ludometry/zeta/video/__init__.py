"""The spiral as a film: what it shows, how a frame is painted, and how frames become a file."""
