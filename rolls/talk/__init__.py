"""The group's chat, and reactions. Neither is in the log, and neither calls anyone."""
