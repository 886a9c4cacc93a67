"""Stands in for a browser, and lists in `opened` the addresses that it was asked to open."""

import sys
from pathlib import Path


def main():
    opened, draft = Path("opened"), Path("opened.draft")
    draft.write_text(f"{opened.read_text() if opened.exists() else ''}{sys.argv[1]}\n")
    draft.replace(opened)
