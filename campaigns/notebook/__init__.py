"""The notebook: pages on people, places and loot, which the group writes together."""
