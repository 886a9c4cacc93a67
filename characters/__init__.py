"""Who they play."""
