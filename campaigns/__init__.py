"""Accounts, campaigns, seats and games: who plays, and what they play."""
