"""Wiring: settings, URLs, serving, and what spans the apps."""
