"""The form in which a GM makes or changes a game."""
