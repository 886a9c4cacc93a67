"""The log, and all that writes or reads it: rolls, posts, fights and the live table."""
