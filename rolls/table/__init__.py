"""The pages that put the table, the story and the fight together."""
