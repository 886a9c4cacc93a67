"""Works out what waits for each person, and notifies them by push or Discord."""
