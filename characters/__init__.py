"""Characters and NPCs: their sheets, points and gear."""
