"""Obstacles, requests and rulings."""
