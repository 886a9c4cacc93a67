from django.urls import URLPattern, URLResolver, include, path

from rolls.obstacles.views import (
    asking,
    free_roll,
    npcs,
    obstacles,
    rolling,
    rules_page,
    rulings,
    sessions,
)
from rolls.table import dialogs, table

app_name = "table"

_obstacle = [
    path("", dialogs.obstacle, name="obstacle"),
    path("attempt/", rolling.attempt, name="attempt"),
    path("ask/", asking.ask_at, name="ask_at"),
    path("reveal/", obstacles.reveal, name="reveal_obstacle"),
    path("edit/", obstacles.edit, name="edit_obstacle"),
    path("close/", obstacles.close, name="close_obstacle"),
    path("lock/", obstacles.extend_lock, name="extend_lock"),
    path("unlock/", obstacles.lift_lock, name="lift_lock"),
    path("reopen/", obstacles.reopen, name="reopen"),
]
_npc = [
    path("", npcs.edit, name="edit_npc"),
    path("more/", dialogs.npc, name="npc"),
    path("duplicate/", npcs.duplicate, name="duplicate_npc"),
    path("hide/", npcs.set_hidden, name="hide_npc"),
    path("retire/", npcs.retire, name="retire_npc"),
]
_campaign: list[URLPattern | URLResolver] = [
    path("", table.table, name="table"),
    path("roll/", rolling.roll, name="roll"),
    path("roll/free/", free_roll.roll_free, name="roll_free"),
    path("roll/free/preview/", free_roll.preview, name="preview_free"),
    path("roll/free/keep/", free_roll.keep, name="keep_roll"),
    path("roll/skills/", dialogs.skills, name="skills"),
    path("sheets/<uuid:character_id>/short-name/", dialogs.short_name, name="short_name"),
    path("round/", table.next_round, name="next_round"),
    path("ask/", asking.ask, name="ask"),
    path("ask/one/", asking.ask_one, name="ask_one"),
    path("ask/odds/", asking.preview, name="preview"),
    path("requests/<uuid:request_id>/", table.request_page, name="request"),
    path("requests/<uuid:request_id>/answer/", rolling.answer, name="answer"),
    path("requests/<uuid:request_id>/withdraw/", asking.withdraw, name="withdraw"),
    path("obstacles/new/", asking.prepare, name="prepare"),
    path("obstacles/<uuid:obstacle_id>/", include(_obstacle)),
    path("npcs/new/", npcs.create, name="new_npc"),
    path("npcs/<uuid:npc_id>/", include(_npc)),
    path("rulings/<uuid:entry_id>/", rulings.rule, name="rule"),
    path("sessions/open/", sessions.open_session, name="open_session"),
    path("sessions/close/", sessions.close_session, name="close_session"),
    path("sessions/<uuid:session_id>/notes/", sessions.notes, name="notes"),
    path("rules/", rules_page.rules, name="rules"),
]

urlpatterns = [path("c/<uuid:campaign_id>/", include(_campaign))]
