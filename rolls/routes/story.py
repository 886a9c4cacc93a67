from django.urls import URLPattern, URLResolver, include, path

from rolls.story.views import (
    bestiary,
    drafts,
    list_rolls,
    posts,
    preparing,
    progress_clocks,
    reading,
    scenes,
    sharing,
    turns,
)
from rolls.table import table

app_name = "story"

_scene = [
    path("", scenes.prepare, name="scene"),
    path("open/", scenes.open_scene, name="open_scene"),
    path("close/", scenes.close, name="close_scene"),
    path("share/", sharing.share, name="share_scene"),
    path("discard/", scenes.discard, name="discard_scene"),
    path("cast/", scenes.cast, name="cast"),
    path("post/", preparing.prepared_post, name="prepared_post"),
    path("npcs/", preparing.new_npcs, name="new_npcs"),
    path("obstacle/", preparing.new_obstacle, name="new_obstacle"),
    path("bestiary/", bestiary.bestiary, name="scene_bestiary"),
    path("clock/", progress_clocks.create, name="new_clock"),
    path("roll/", list_rolls.roll_on_notes, name="roll_on_notes"),
    path("object/", preparing.new_object, name="new_object"),
    path("pieces/", preparing.add_piece, name="add_piece"),
]
_campaign: list[URLPattern | URLResolver] = [
    path("story/", table.story_page, name="page"),
    path("story/<uuid:entry_id>/read/", reading.mark_read, name="read"),
    path("story/read-ahead/", reading.mark_read_ahead, name="read_ahead"),
    path("posts/", posts.write, name="write"),
    path("posts/preview/", drafts.preview, name="preview"),
    path("posts/writing/", drafts.writing, name="writing"),
    path("posts/<uuid:post_id>/", posts.change, name="change"),
    path("posts/<uuid:post_id>/withdraw/", posts.withdraw, name="withdraw"),
    path("posts/<uuid:post_id>/stop-waiting/", posts.stop_waiting, name="stop_waiting"),
    path("calls/<uuid:character_id>/pass/", posts.pass_call, name="pass"),
    path("turn/", turns.enemys_turn, name="enemys_turn"),
    path("turn/<uuid:character_id>/", turns.own_turn, name="turn"),
    path("scenes/new/", scenes.create, name="new_scene"),
    path("scenes/<uuid:scene_id>/", include(_scene)),
    path("prepared/<uuid:prepared_id>/release/", preparing.release, name="release"),
    path("prepared/<uuid:prepared_id>/discard/", preparing.discard_post, name="discard_post"),
    path("bestiary/", bestiary.bestiary, name="bestiary"),
    path("clocks/<uuid:clock_id>/", progress_clocks.change, name="clock"),
    path("clocks/<uuid:clock_id>/tick/", progress_clocks.tick, name="tick"),
    path("notebook/<uuid:page_id>/roll/", list_rolls.roll_on_page, name="roll_on_page"),
    path("pieces/<uuid:piece_id>/remove/", preparing.remove_piece, name="remove_piece"),
]

urlpatterns = [path("c/<uuid:campaign_id>/", include(_campaign))]
