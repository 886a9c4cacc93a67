"""The table as a game begins: a GM, four armed characters, some NPCs and a mission."""

from uuid import uuid4

from campaigns.accounts.models import User
from campaigns.games.files import BUILT_IN, STARTERS
from campaigns.group.founding import change_settings, found_campaign
from characters.gear.items import add_item
from characters.points.missions import close_mission, start_mission
from characters.sheets.building import submit_sheet
from characters.sheets.house_rules import set_borrowing
from characters.sheets.item_designs import ItemDesign
from characters.sheets.npcs import create_npc
from characters.sheets.review import approve
from config.demo.any_game import troupe_for
from rolls.combat.borrowing import in_force
from rolls.combat.sight import set_condition
from rolls.combat.turns import roll_initiative
from rolls.combat.wounds import hurt
from rolls.log.places import in_scene
from rolls.maps.editing import set_map
from rolls.maps.moving import move
from rolls.story.scenes import make_scene, split
from tests.cast import make_seat

GAMES = (*BUILT_IN, *STARTERS)
PLAYERS = ("ana", "bia", "caio", "davi")
GEAR = (
    ItemDesign(name="Fuzil", damage="2d6", range=50, capacity=2),
    ItemDesign(name="Granada", damage="3d6", quantity=2, expendable=True),
    ItemDesign(name="Faca", damage="1d6"),
    ItemDesign(name="Capacete", armour=2),
    ItemDesign(name="Corda", quantity=3),
)


def set_the_table(ruleset, luck):
    """Gives the seats, the GM's first, and a line that says how the game begins."""
    user = User.objects.create(username=f"gm-{uuid4().hex[:8]}")
    gm = found_campaign(user=user, name="Monte Castello", ruleset=ruleset)
    gm.name = "gm"
    gm.save()
    campaign, troupe = gm.campaign, troupe_for(gm.campaign.rules)
    players = [make_seat(campaign, name) for name in PLAYERS]
    squad = [
        approve(by=gm, character_id=submit_sheet(by=seat, sheet=sheet).id)
        for seat, sheet in zip(players, troupe.sheets, strict=True)
    ]
    npcs = [
        create_npc(by=gm, name=name, levels=levels, hidden=name == troupe.hidden_npc)
        for name, levels in troupe.npcs.items()
    ]
    for character in (*squad, *npcs):
        for design in (GEAR[0], luck.choice(GEAR[1:])):
            add_item(by=gm, character_id=character.id, design=design)
    told = [f"{each.player.name} plays {each.name}" for each in squad]
    if campaign.game.may_borrow and luck.random() < 0.8:
        set_borrowing(by=gm, dying=True, visibility=True, scenery=True)
        told.append("dying, sight and scenery are borrowed")
    if luck.random() < 0.3:
        change_settings(by=gm, name=campaign.name, players_enter_dice=True, open_permalinks=False)
        told.append("players may enter dice")
    mission = start_mission(by=gm, name="A ponte")
    if by_sides := luck.random() < 0.5:
        told.append("any fight that has begun is by sides")
    match luck.choice(("mission", "fight", "fight", "apart", "apart", "debrief")):
        case "fight":
            ids = [each.id for each in (*squad, *npcs)]
            roll_initiative(by=gm, character_ids=ids, by_sides=by_sides)
            told.append("everyone is in a fight")
        case "apart":
            for name, going, enemies in (
                ("O moinho", squad[:2], npcs[::2]),
                ("A estrada", squad[2:3], npcs[1::2]),
            ):
                ids = [each.id for each in going]
                split(by=gm, name=name, character_ids=ids)
                ids += [each.id for each in enemies]
                roll_initiative(by=gm, character_ids=ids, by_sides=by_sides)
            told.append("the first two fight at the mill, and the third on the road")
            if luck.random() < 0.5:
                hurt(by=gm, character_id=squad[0].id, amount="60")
                told.append("the first lies gravely wounded")
        case "debrief":
            close_mission(by=gm, mission_id=mission.id)
            told.append("a mission has just ended")
    if campaign.mission_id and luck.random() < 0.5:
        told.append(_lay_out_maps(gm, luck))
    return [gm, *players], "; ".join(told)


def _lay_out_maps(gm, luck):
    campaign, light = gm.campaign, luck.choice(("normal", "fog", "fog", "darkness"))
    for scene in list(campaign.scenes.all()) or [make_scene(by=gm, name="A praça")]:
        set_map(by=gm, scene_id=scene.id, picture_id=None, width=30)
        there = campaign.characters.filter(apart_in=scene.id if scene.has_cast else None)
        for each in there.order_by("created_at"):
            move(
                by=gm,
                scene_id=scene.id,
                thing_id=each.id,
                x=luck.randint(0, 14),
                y=luck.randint(0, 8),
            )
        if in_force(campaign).visibility:
            with in_scene(gm, scene.id):
                set_condition(by=gm, condition=light)
    return f"everyone stands on a map, where any light is {light}"
