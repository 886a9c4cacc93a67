"""A scene's map: its picture and covers, who stands where, and what each seat sees of it."""
