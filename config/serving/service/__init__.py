"""Has the system start Quartel, as the user who asked, and start it again after a crash."""
