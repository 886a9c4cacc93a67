"""Reads what people type as text and its styles, for every form that it is shown in."""
