"""Methods that take any statistics, by following them with trackers."""
