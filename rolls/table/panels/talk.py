"""What the table needs in order to keep the chat, the reactions and the briefings up to date."""

from campaigns.live.panels import Panel, panel
from rolls.story.briefings import briefings_slice
from rolls.table.panels.outlook import Outlook
from rolls.talk.state import chat_slice, reaction_times_slice


def talk(look: Outlook) -> Panel:
    chat = look.state[chat_slice]
    unread = chat.unread_by(look.seat.id)
    return panel(
        "talk",
        chat_changed_at=chat.changed_at,
        unread=unread.label if unread.count else "",
        reacted_at=look.state[reaction_times_slice].known_to(look.seat),
        briefings=look.state[briefings_slice].mark,
    )
