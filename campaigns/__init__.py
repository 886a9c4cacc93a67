"""Who plays, and in what."""
