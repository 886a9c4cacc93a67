"""Users' text on a forum stays text.

BBCode has no escape that phpBB, Forumeiros and their kin share. But none of them sees a tag
when an invisible word joiner follows the bracket, and the reader sees the text as it was typed.
"""

import re

JOINER = "\u2060"


def escape(text: str, also: str = "") -> str:
    """Marks text so that no BBCode or HTML tag can open or close in it.

    For the text between tags, not for a tag's attribute. `also` names more characters to mark.
    """
    return re.sub(f"[{re.escape(f'[<{JOINER}{also}')}]", rf"\g<0>{JOINER}", text)


def unescape(text: str) -> str:
    """Undoes `escape` exactly: a joiner that the user typed was doubled."""
    return re.sub(f"{JOINER}({JOINER}?)", r"\1", text)
