"""The kinds of entry that the GM writes at the table."""
