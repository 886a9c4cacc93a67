"""Finding a cited passage in a backstory.

Only letters and digits count, so a passage survives new formatting, punctuation and line breaks.
static/characters/passages.js applies the same rule while the player types.
"""

from campaigns.games.sheets import Sheet


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def lost_citations(sheet: Sheet) -> set[str]:
    """Returns the skills whose cited passage is no longer in the backstory."""
    story = letters_of(sheet.backstory)
    passages = {key: letters_of(passage) for key, passage in sheet.citations.items()}
    return {key for key, passage in passages.items() if not passage or passage not in story}


def unjustified(sheet: Sheet) -> list[str]:
    justified = set(sheet.justifications) | (set(sheet.citations) - lost_citations(sheet))
    return [key for key, level in sheet.skills.items() if level > 0 and key not in justified]
