"""How the players choose and what they type. A new button or dialog is played with no line here.

Routes go by their names in the URL configuration, and fields by their names in the HTML.
"""

from datetime import timedelta

from django.utils import timezone

_NEXT_WEEK = timezone.now().date() + timedelta(days=7)

# Pages that a plain link leads to, for the buttons and dialogs on them.
PAGES = {
    "table:table",
    "table:request",
    "story:scene",
    "characters:list",
    "characters:sheet",
    "characters:record",
    "characters:powers",
    "characters:missions",
    "characters:armoury",
    "debrief:latest",
    "debrief:mission",
}
# Dialogs whose forms post to other routes.
MENUS = {"combat:play", "table:skills"}
# Offered, but no part of play.
LEFT_OUT = {
    "characters:hand_over",
    "characters:portrait",
    "history:copy_entry",
    "history:copy_request",
    "history:copy_round",
    "notify:nudge",
    "pictures:pin",
}
# How often a route is chosen among those on offer. Any other has 1.
WEIGHTS = {
    "story:write": 4,
    "story:read": 2,
    "story:read_ahead": 1,
    "story:writing": 1,
    "story:share_scene": 8,
    "story:close_scene": 2,
    "combat:confirm_death": 6,
    "story:cast": 1.5,
    "talk:react": 1,
    "talk:send": 1,
    "story:scene": 4,
    "story:prepared_post": 3,
    "story:release": 15,
    "story:turn": 8,
    "story:enemys_turn": 12,
    "story:pass": 3,
    "story:bestiary": 0.4,
    "story:scene_bestiary": 0.4,
    "notify:away": 0.3,
    "maps:move": 6,
    "maps:uncover": 1.5,
    "maps:cover": 0.7,
    "maps:take_off": 0.4,
    "maps:point": 0.4,
    "maps:look": 0.4,
    "maps:scale": 0.3,
    "maps:remove": 0.1,
    "reuse:copy_scene": 3,
    "reuse:copy_mission": 2,
    "table:table": 2,
    "table:ask": 3,
    "table:skills": 4,
    "table:roll": 4,
    "table:answer": 10,
    "table:attempt": 3,
    "table:rule": 6,
    "table:retire_npc": 0.3,
    "combat:initiative": 3,
    "combat:act": 8,
    "combat:allow_attack": 12,
    "combat:deal_damage": 12,
    "combat:fighter": 5,
    "combat:play": 4,
    "combat:use_power": 8,
    "combat:change_pool": 2,
    "combat:set_condition": 2,
    "combat:next_turn": 5,
    "combat:roll_dying": 6,
    "combat:end": 0.4,
    "characters:sheet": 3,
    "characters:item": 3,
    "characters:record": 2,
    "characters:death": 0.2,
    "characters:close_mission": 0.5,
    "characters:start_mission": 2,
    "characters:approve_purchase": 4,
    "debrief:latest": 4,
    "debrief:mission": 4,
    "debrief:propose": 6,
}
# Even a short run must take each of these. A long one must take each form that weighs over 1.
IN_EVERY_RUN = {
    "story:write",
    "table:ask",
    "table:answer",
    "table:roll",
    "table:rule",
    "combat:act",
    "combat:deal_damage",
    "combat:next_turn",
}

# How often a field is changed from what the form came with. One that must be filled always is.
USUAL_CHANCE = 0.25
CHANCES = {
    "": 0.15,
    "text": 1,
    "justification": 1,
    "reason": 1,
    "notes": 0.8,
    "characters": 0.7,
    "targets": 1,
    "by_sides": 0.5,
    "visibility": 0.4,
    "damage": 0.7,
    "dead": 0.15,
    "to": 0.15,
    "dice": 0,
    "due": 0.1,
    "until": 1,
    "other_difficulty": 0.05,
    "distance": 0.1,
}
WORDS = ("Ponte", "Soldado", "Celeiro", "Névoa <b>", "O'Hara & filhos", "Torre do sino", "Vau")
TEXTS = {
    "text": (
        "Avanço devagar.",
        "**Alto!** Quem vem?",
        "Atiro: [[2d6+1]]",
        "Um.\n\nDois.",
        "E agora, @GM?",
    ),
    "notes": ("Cuidado.", "* Névoa\n* Chuva <b>", "d6\n1-4 Lama\n5-6 Mina", "1-2 Vau\n4 Ponte"),
    "due": (f"{_NEXT_WEEK}T18:00",),
    "until": (str(_NEXT_WEEK),),
    "expression": ("1d6", "2d6+3", "4d6kh3 pressa", "1d20>=12"),
    "amount": ("1", "3", "1d6", "2d6+1", "12", "25"),
    "damage": ("1d6", "2d6+1", "9"),
    "heals": ("1d4", "2"),
}
NUMBERS = dict.fromkeys(("x", "y", "left", "top", "right", "bottom"), range(0, 23, 2))
NUMBERS |= {"width": (30, 45)}
NUMBERS |= {
    "size": (1, 4, 6),
    "count": (1, 2, 3),
    "quantity": (1, 2, 3),
    "dno": (3, 8, 20),
    "maximum": (4, 12, 30),
}

# A form may refuse what was typed in a field, or a field that was left empty. Other refusals are
# faults, unless they are here. Each is searched for in the route's name, a space and the message.
FAIR_REFUSALS = (
    # Choices that are each fine alone.
    r"cannot be on both sides",
    r"A blind test takes one round",
    r"outside this scene or whisper",
    r"so would the unaware player",
    r"Nothing was changed|already the ruling",
    r"^(combat:act|story:turn|story:enemys_turn) .*(no defence to roll|split the party)",
    r"^combat:strike (Choose the other object|Players would see this collision)",
    r"^(table:new_npc|story:new_npcs) .* must be from",  # One field serves skills of any scale.
    r"^characters:item Ammunition must be from",  # More is loaded than the typed capacity.
    r"^story:new_scene Start .* first",
    r"^story:write (Choose a character|Others follow this roll)",
    r"^story:(write|prepared_post) .*leave the due time empty",
    r"This test(.s options are| has no options| takes no modifier)",
    r"^characters:powers .* is already on the list",
    r"^(story:write|table:roll_free) .* (is down and cannot act|cannot act \()",
    # These dialogs leave such a character unticked, and say why.
    r"^table:ask(_at)? .*(is down|cannot act|already past|try again|is over for|is locked for)",
    # The button stays, since its refusal says what to do first.
    r"Undo that first|Undo the purchases first",
    r"^table:rule Undo the death of",  # The test of a power that killed.
    r"choose No damage, first|End it first",
    r"Two fights cannot become one",
    r"no target left. Turn it down|attacks waiting for the GM",
    # Whoever stayed behind is still offered those who left, or the offer would tell of the parting.
    r"is somewhere else|not all in the same scene",
    r"is between life and death",
    # The map decides these once the target and the weapon are chosen.
    r"That target is out of sight|the target is at \d+ m|can make no ranged attack",
    r"^combat:act Choose a target",  # An empty circle, in a game whose every test is opposed.
)

# What the server rightly takes, though the sender's screens do not offer it now.
TAKEN_UNOFFERED = {
    ("the GM", "story:open_scene"),  # a closed scene's own page opens it again by another route
    ("the GM", "maps:start"),  # it opens a scene, which a GM may always do
    # The map of a scene that is not on screen. `invariants/maps.py` checks whom a player moves.
    *(
        (who, f"maps:{name}")
        for who in ("the GM", "a player")
        for name in ("move", "take_off", "point")
    ),
    *(("the GM", f"maps:{name}") for name in ("edit", "scale", "remove", "cover", "uncover")),
    ("the GM", "story:read"),  # any entry can be read, not only the last
    ("a player", "story:read"),
    ("the GM", "story:read_ahead"),
    ("a player", "story:read_ahead"),
    ("the GM", "talk:react"),  # so can any post take a reaction
    ("a player", "talk:react"),
    ("the GM", "story:writing"),  # it stores nothing, and tells only those who could read the post
    ("a player", "story:writing"),
    ("the GM", "combat:initiative"),  # with those of any scene, and not only of the one on screen
    ("the GM", "story:close_scene"),  # any open scene, from a tab that still shows it
    ("the GM", "story:tick"),  # a clock or a list of any scene, and not only of the one on screen
    ("the GM", "story:roll_on_notes"),
    ("the GM", "story:bestiary"),  # any NPC can be copied, and not only the model of its kind
    ("the GM", "story:scene_bestiary"),
    ("the GM", "table:hide_npc"),  # any NPC can be revealed, even one whose scene has closed
    ("the GM", "combat:treat"),  # someone who has healed meanwhile regains nothing
    ("a player", "combat:treat"),
    ("the GM", "combat:change_pool"),  # nor does a pool that is full
    ("a player", "combat:change_pool"),
}
