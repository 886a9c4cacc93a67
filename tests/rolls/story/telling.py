"""Short ways to post and to read."""

from rolls.display.drawing import draw
from rolls.log import gate
from rolls.obstacles.schemas import RollIn
from rolls.story import posts, scenes
from rolls.story.posts import Draft
from tests.cast import Api, make_character, make_seat


def say(by, text="…", character=None, scene=None, to=None, calls=(), rolls=(), **more):
    draft = Draft(
        text=text,
        character_id=character and character.id,
        scene_id=scene and scene.id,
        to=None if to is None else [each.id for each in to],
        calls=[each.id for each in calls],
        rolls=[RollIn.model_validate(roll) for roll in rolls],
        **more,
    )
    return posts.write_post(by=by, draft=draft)


def scene_for(cast, *characters, name="The cellar", **options):
    ids = [each.id for each in characters] or None
    return scenes.make_scene(by=cast.gm, name=name, character_ids=ids, **options)


def recruit(cast, name):
    seat = make_seat(cast.campaign, name)
    return seat, make_character(cast.campaign, name.title(), {"atencao": 2}, seat)


def listed(member, path="posts", **query):
    answer = Api(member).get(path, **query)
    assert answer.status_code == 200, answer.text
    return answer.json()["items"]


def texts(member, **query):
    return [post["text"] for post in listed(member, **query)]


def drawn(member, entry):
    return draw(gate.seen_or_404(member.viewer, member.campaign_id, entry.id))
