"""Copies of scenes and missions, as they were prepared."""
