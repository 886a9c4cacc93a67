"""Plays the campaigns that `store` keeps, and gives the ways into them."""

from campaigns.games.sheets import Sheet
from campaigns.group.seats import seat_user
from campaigns.models import Member
from characters.gear.items import ItemDesign, add_item
from characters.points.missions import start_mission
from characters.sheets.building import submit_sheet
from characters.sheets.npcs import create_npc
from characters.sheets.portraits import set_portrait
from characters.sheets.review import approve
from rolls.combat import acting, turns, wounds
from rolls.log.places import in_scene
from rolls.story import pieces, posts
from rolls.story.scenes import make_scene
from rolls.story.unread import mark_read
from tests.cast import make_cast, signed_in, token_of
from tests.pictures.samples import stored
from tests.rolls.game_form.filling import GameForm
from tests.rolls.history.saga import play_saga
from tests.rolls.story.telling import say

PASSWORD = "a long walk to the lighthouse"
_TYPED_IN_THE_FORM = {
    "campaign": "O Farol",
    "name": "Marés",
    "groups.0.skills.new1": "Navegação",
    "tests.0.own": "2d10 + level",
    "tests.0.outcomes.0.choice": "beats_by",
    "tests.0.outcomes.0.number": "5",
    "tests.0.outcomes.0.name": "Glória",
    "tests.0.outcomes.1.choice": "alike",
}


def play(folder):
    cast = make_cast()
    play_saga(cast)
    cast.bia.user.set_password(PASSWORD)
    cast.bia.user.save()
    gm = _make_a_game_in_the_form(cast.gm, folder)
    ana, bia = (seat_user(campaign=gm.campaign, user=seat.user) for seat in (cast.ana, cast.bia))
    _split_the_party(gm, ana, bia)
    sheet = f"/c/{cast.campaign.id}/sheets/{cast.scout.id}/export/?format=json"
    (folder / "sheet.json").write_bytes(_browser(cast.gm).get(sheet).content)
    return _ways_in(gm=cast.gm, player=cast.bia), _ways_in(gm=gm, cellar=ana, roof=bia)


def _browser(member):
    return signed_in(member, host="localhost")


def _ways_in(**seats):
    tokens = {who: token_of(seat) for who, seat in seats.items()}
    return {"campaign": str(seats["gm"].campaign_id), "tokens": tokens}


def _make_a_game_in_the_form(member, folder):
    browser = _browser(member)
    form = GameForm(browser.get("/games/new/", {"from": "twenty"})).posted(_TYPED_IN_THE_FORM)
    (folder / "game.toml").write_bytes(browser.post("/games/file/", form).content)
    browser.post("/games/new/", form)
    return Member.objects.get(user=member.user, campaign__name=form["campaign"])


def _enlist(gm, seat, name, **skills):
    sheet = Sheet(name=name, backstory="Cresceu no porto.", skills=skills)
    return approve(by=gm, character_id=submit_sheet(by=seat, sheet=sheet).id)


def _split_the_party(gm, ana, bia):
    """Iara fights in the cellar, where her hit awaits its damage. Bento is called on the roof."""
    iara = _enlist(gm, ana, "Iara", luta=6, vigor=4, navegacao=4)
    bento = _enlist(gm, bia, "Bento", percepcao=6, furtividade=4, navegacao=4)
    set_portrait(by=ana, character_id=iara.id, picture_ids=[stored(ana).id])
    add_item(
        by=gm, character_id=iara.id, design=ItemDesign(name="Arpão", skill="luta", damage="1d6")
    )
    start_mission(by=gm, name="A luz apagada")
    beach = make_scene(by=gm, name="A praia")
    arrival = say(gm, "O farol está *apagado*.", scene=beach, picture_ids=[stored(gm, "Farol").id])
    mark_read(by=ana, entry_id=arrival.id)
    posts.withdraw_post(by=bia, post_id=say(bia, "Engano.", bento, beach).id)

    roof = make_scene(by=gm, name="O telhado", character_ids=[bento.id], notes="A telha cede.")
    climb = {"test": "check", "skill": "navegacao", "difficulty": 12}
    say(bia, "Subo pela calha. [[2d6+1]]", bento, roof, rolls=[climb])
    say(bia, "Guardo a luneta.", bento, roof, to=[])
    say(gm, "Uma vela no horizonte. E agora?", scene=roof, calls=[bento])

    cellar = make_scene(by=gm, name="O porão", character_ids=[iara.id])
    smuggler = create_npc(by=gm, name="Contrabandista", levels={"vigor": 3}, hidden=True)
    lookout = create_npc(by=gm, name="Vigia", levels={}, hidden=True)
    pieces.add_piece(by=gm, scene_id=cellar.id, npc_id=smuggler.id)
    pieces.add_piece(by=gm, scene_id=cellar.id, npc_id=lookout.id, stays_hidden=True)
    say(gm, "Quem vem lá?", smuggler, cellar)
    with in_scene(gm, cellar.id):
        dice = {iara.id: [18], smuggler.id: [11], lookout.id: [3]}
        turns.roll_initiative(by=gm, character_ids=list(dice), dice=dice, reveal_ids=[smuggler.id])
        wounds.hurt(by=gm, character_id=iara.id, amount="4")
        acting.attack_with(
            by=gm,
            character_id=iara.id,
            aim=acting.Aim(target_ids=[smuggler.id]),
            ruling=acting.Ruling(difficulty=10),
            dice=[[9, 8]],
        )
