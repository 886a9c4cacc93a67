"""The owner's page, and restoring a backup from the set-up page."""
