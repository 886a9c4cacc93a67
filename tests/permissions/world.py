"""A campaign in mid-play with one of everything, in which each request of the table can succeed.

Every text in it carries markup, so any page that forgets to escape one gives itself away.
"""

from dataclasses import dataclass
from uuid import uuid4

from campaigns import game_sessions, missions
from campaigns.accounts import links, recovery_codes
from campaigns.accounts.models import OneTimeLink, User, issue_token
from campaigns.games.sheets import Sheet
from campaigns.group import deletion, invitations, password_links
from campaigns.group.front_page import write_front_page
from campaigns.models import Campaign, Member, Role
from campaigns.notebook import pages
from campaigns.pictures.places import pin_picture
from characters.gear import armoury, items
from characters.points import corrections, deaths, evolution
from characters.points.missions import close_mission, start_mission
from characters.sheets import building, house_rules, npcs, review
from characters.sheets.item_designs import ItemDesign
from characters.sheets.ledger import Kind
from characters.transfer.forms import ArrivalForm
from rolls.checks import free, rolling
from rolls.combat import acting, attacks, conditions, props, turns, wounds
from rolls.log.clocks import clock_at
from rolls.maps import editing, moving
from rolls.notify.discord.hooks import save_hook
from rolls.obstacles import obstacles, requests, rulings
from rolls.obstacles.requests import Asking
from rolls.story import pieces, prepared_posts, progress_clocks, scenes
from rolls.story.posts import Draft, write_post
from rolls.talk import chat
from rolls.talk.reactions import react
from tests.cast import make_seat
from tests.pictures.samples import stored
from tests.releases.narration import narrate
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, WORST, marsh, sneaking_past
from tests.rolls.story.test_list_rolls import key_of

TAG = "<x-raid"
MARKUP = f"\"'>{TAG}>&"
LIST = f"Mines {MARKUP}\n* One {MARKUP}\n* Two {MARKUP}"
PASSWORD = "the cobra is smoking"
# Only ever stored: no test here runs the courier.
WEBHOOK = f"https://discord.com/api/webhooks/{'1' * 18}/{'x' * 40}"


def marked(text):
    return f"{text} {MARKUP}"


@dataclass
class World:
    gm: Member
    ana: Member  # owns whatever a request is about
    bia: Member
    spectator: Member
    things: dict  # what the table's {names} stand for

    def __getitem__(self, name):
        return self.things[name]

    def keep(self, **things):
        self.things |= {name: getattr(thing, "id", thing) for name, thing in things.items()}


def make_world(name):
    campaign = Campaign.objects.create(
        name=marked(name),
        players_enter_dice=True,
        borrows_dying=True,
        borrows_visibility=True,
        borrows_scenery=True,
    )
    roles = {"gm": Role.GM, "ana": Role.PLAYER, "bia": Role.PLAYER, "guest": Role.SPECTATOR}
    world = World(*(_seat(campaign, f"{name} {who}", role) for who, role in roles.items()), {})
    _seat(campaign, f"{name} second gm", Role.GM)
    world.keep(campaign=campaign, ana=world.ana, bia=world.bia)
    for step in (_invite, _enlist, _play_a_mission, _start_another, _set_obstacles, _fight):
        step(world)
    _show_pictures(world)
    _tell_a_story(world)
    _talk(world)
    _lay_out_a_map(world)
    _fill_the_notebook(world)
    _add_small_texts(world)
    return world


def _seat(campaign, name, role):
    seat = make_seat(campaign, marked(name), role)
    seat.user.set_password(PASSWORD)
    seat.user.save()
    return seat


def _invite(world):
    user, invitation = world.ana.user, invitations.invite(by=world.gm)
    issue_token(user=user, name=marked("Bot"))
    world.keep(
        invitation=invitation,
        invitation_code=_last_part(invitations.path_of(invitation)),
        device_secret=_last_part(links.sign_in_link(user)),
        password_secret=_last_part(password_links.make_link(by=world.gm, seat_id=world.ana.id)),
        recovery_code=recovery_codes.make_code(user=user, password=PASSWORD),
        token=user.tokens.get(),
        username=user.username,
    )


def _show_pictures(world):
    world.keep(pinned=stored(world.gm, marked("Map")), unsent=stored(world.ana, marked("Photo")))
    pin_picture(by=world.gm, picture_ids=[world["pinned"]])


def _last_part(path):
    return path.split("/")[-2]


def _sheet(name):
    skills = {"pilotagem": 4, "atencao": 4, "camuflagem": 3}
    texts = ("backstory", "rank", "nationality", "equipment", "notes")
    return Sheet(
        name=marked(name),
        skills=skills,
        justifications=dict.fromkeys(skills, marked("At the garage")),
        citations={"pilotagem": marked("backstory")},
        specialties={"pilotagem": [marked("jeep")]},
        **{field: marked(field) for field in texts},
    )


def _approved(world, name, player):
    sent = building.submit_sheet(by=player, sheet=_sheet(name))
    return review.approve(by=world.gm, character_id=sent.id)


def _enlist(world):
    gm, ana = world.gm, world.ana
    own_skill = house_rules.add_skill(by=gm, name=marked("Tiro"), group="combat")
    driver = _approved(world, "Conceição", ana)
    sent, returned = (building.submit_sheet(by=ana, sheet=_sheet(n)) for n in ("Sent", "Draft"))
    comment = marked("Say more")
    review.return_sheet(
        by=gm, character_id=returned.id, comment=comment, by_skill={"atencao": comment}
    )
    returned.refresh_from_db()
    world.keep(
        own_skill=own_skill,
        driver=driver,
        driver_revision=driver.revision,
        scout=_approved(world, "Tião", world.bia),
        wounded=_approved(world, "Wounded", ana),
        fallen=_approved(world, "Fallen", ana),
        sent=sent,
        sent_revision=sent.revision,
        draft=returned,
        draft_revision=returned.revision,
        unsaved=str(uuid4()),
        sentry=npcs.create_npc(by=gm, name=marked("Sentry"), levels={"atencao": 3}),
        sniper=npcs.create_npc(by=gm, name=marked("Sniper"), levels={}, hidden=True),
        previewed=_previewed,
    )


def _previewed(seat):
    """A preview is signed for the seat that saw it."""
    return ArrivalForm.offering(_sheet("Imported"), 0, seat, []).initial["sheet"]


def _begin(world, name):
    gm = world.gm
    prepared = missions.prepare(by=gm, name=marked(name), briefing=marked("Briefing"))
    mission, session = start_mission(by=gm, mission_id=prepared.id), _open_session(gm)
    roll = rolling.roll(
        by=world.ana,
        character_id=world["driver"],
        terms=marsh(specialty=marked("jeep")),
        note=marked("Floors it"),
        dice=[HIGH, LOW],
    )
    return mission, session, roll


def _open_session(gm):
    session = game_sessions.open_session(by=gm)
    version = game_sessions.notes_version(session)
    game_sessions.write_notes(by=gm, session_id=session.id, notes=marked("Notes"), version=version)
    session.refresh_from_db()
    return session


def _play_a_mission(world):
    gm, driver = world.gm, world.ana.characters.get(id=world["driver"])
    mission, _session, _roll = _begin(world, "The bridge")
    deaths.record_death(by=gm, character_id=world["fallen"], reason=marked("A mine"))
    close_mission(by=gm, mission_id=mission.id)
    corrections.correct_sheet(
        by=gm, character_id=driver.id, levels={}, unspent=30, reason=marked("A medal")
    )

    def propose(skill, level, **details):
        proposal = evolution.Proposal(skill, level, marked("Held the bridge"), **details)
        return evolution.propose_purchase(by=world.ana, character_id=driver.id, proposal=proposal)

    refused = propose("frieza", 1, course=marked("Course"))
    evolution.return_purchase(by=gm, purchase_id=refused.id, comment=marked("When?"))
    world.keep(
        past_mission=mission,
        award=driver.ledger.get(kind=Kind.AWARD),
        ledger_length=driver.ledger.count(),
        purchase=propose("pilotagem", 5, course=marked("Course"), specialties=[marked("tank")]),
    )


def _start_another(world):
    gm = world.gm
    mission, session, roll = _begin(world, "The hill")
    narrate(by=gm, note=marked("It rains"))
    free.roll_free(by=world.ana, expression=f"2d6 # {MARKUP}", note=marked("For luck"))
    unseen = free.roll_free(by=world.ana, expression="1d6", visibility="blind", note=marked("Ears"))
    rulings.void(by=gm, entry_id=unseen.id, note=marked("Cocked"))
    world.keep(
        mission=mission,
        session=session,
        notes_version=game_sessions.notes_version(session),
        roll=roll,
        repair=rolling.roll(by=gm, character_id=world["driver"], terms=marsh(skill="mecanica")),
        private_roll=free.roll_free(by=world.ana, expression="1d6", visibility="private"),
        secret_roll=rolling.roll(
            by=gm,
            character_id=world["driver"],
            terms=marsh(visibility="secret"),
            note=marked("Hush"),
        ),
        next_mission=missions.prepare(by=gm, name=marked("Next"), briefing=marked("Soon")),
        latecomer=_approved(world, "Latecomer", world.ana),
    )


def _set_obstacles(world):
    gm, driver = world.gm, world["driver"]

    def prepare(name, terms):
        return obstacles.prepare(by=gm, name=marked(name), terms=terms, gm_notes=marked("Mud"))

    def ask(name, terms, **how):
        asking = Asking(character_ids=[driver], note=marked("Now"), **how)
        obstacle = prepare(name, terms)
        return obstacle, requests.ask(by=gm, obstacle_id=obstacle.id, asking=asking).request

    contest = sneaking_past(gm.campaign.characters.get(id=world["sentry"]), passive=False)
    obstacle = prepare("The marsh", marsh(specialty=marked("jeep")))
    obstacles.reveal(by=gm, obstacle_id=obstacle.id)
    world.keep(
        obstacle=obstacle,
        ambush=prepare("The ambush", marsh()),
        locked=ask("The ford", marsh(), roll_now=True, dice=[WORST, MIDDLE])[0],
        lost_contest=ask("The gate", contest, roll_now=True, dice=[LOW, HIGH])[0],
        request=ask("The slope", marsh())[1],
        private_request=ask("The letter", marsh(visibility="private"))[1],
    )


def _arm(world):
    gm, rifle = world.gm, ItemDesign(name=marked("Rifle"), damage="2d6", capacity=50)
    stocked, bearers = armoury.stock(by=gm, design=rifle), [world["sentry"], world["driver"]]
    carried = items.hand_out(by=gm, item_id=stocked.id, character_ids=bearers)

    def attack(by, **more):
        aim = acting.Aim(target_ids=[world["scout"]], note=marked("Duck"))
        return acting.attack_with(by=by, character_id=world["driver"], aim=aim, **more).attack

    world.keep(stocked=stocked, rifle=carried[-1], shot=attack(gm, dice=[BEST, LOW]))
    world.keep(aimed=attack(world.ana), aimed_again=attack(world.ana))


def _fight(world):
    _arm(world)
    gm, driver, sentry = world.gm, world["driver"], world["sentry"]
    dice = {world["scout"]: HIGH, driver: MIDDLE, sentry: LOW}
    turns.roll_initiative(by=gm, character_ids=list(dice), dice=dice)
    wounds.hurt(by=gm, character_id=world["wounded"], amount="11", note=marked("Shrapnel"))
    asking = Asking(character_ids=[driver], roll_now=True, dice=[BEST, LOW])
    attacks.attack(by=gm, target_id=sentry, terms=marsh(), asking=asking)
    door, truck = (
        props.make_prop(
            by=gm, design=props.Design(name=marked(name), dno=20, weakness=marked("Fire"))
        )
        for name in ("Door", "Truck")
    )
    campaign = gm.campaign
    world.keep(
        hit=campaign.obstacles.get(attack__targets__character=sentry),
        door=door,
        truck=truck,
        strike=props.strike_prop(by=gm, prop_id=door.id, strike=props.Strike(amount="3")),
        round=clock_at(campaign.id).round,
        turn=f"{clock_at(campaign.id).round}/{world['scout']}",
    )


def _tell_a_story(world):
    gm, driver = world.gm, world["driver"]

    def scene(name, **how):
        return scenes.make_scene(by=gm, name=marked(name), notes=LIST, **how)

    def post(by, **draft):
        return write_post(by=by, draft=Draft(text=marked("Says"), scene_id=road.id, **draft))

    road = scene("The road")
    world.keep(
        scene=road,
        prepared_post=prepared_posts.prepare_post(by=gm, scene_id=road.id, text=marked("Fog")),
        piece=pieces.add_piece(by=gm, scene_id=road.id, npc_id=world["sentry"]),
        clock=progress_clocks.add_clock(by=gm, scene_id=road.id, name=marked("Alarm"), size=24),
        list=key_of(LIST),
        list_page=pages.add_page(by=gm, contents=pages.Contents(marked("Finds"), LIST)),
        prepared_scene=scene("The cellar", prepared=True),
        post=post(world.ana, character_id=driver),
        whisper=post(world.ana, to=[]),
        narration=post(gm, calls=[driver]),
    )


def _talk(world):
    first = chat.send_message(by=world.gm, text=marked("Friday?"))
    reply = chat.send_message(by=world.ana, text=marked("Yes"), reply_to_id=first.id)
    for post_id in (world["post"], reply.id):
        react(by=world.bia, post_id=post_id, emoji="👍")
    world.keep(gms_message=first, message=reply)


def _lay_out_a_map(world):
    gm, scene = world.gm, world["scene"]
    editing.set_map(by=gm, scene_id=scene, picture_id=stored(gm, marked("Road")).id, width=30)
    editing.cover(by=gm, scene_id=scene, area=(20, 0, 30, 5), covered=True)
    for x, who in enumerate(("driver", "sentry", "door")):
        moving.move(by=gm, scene_id=scene, thing_id=world[who], x=x, y=1)


def _fill_the_notebook(world):
    gm, first, typed = world.gm, marked("First"), marked("Typed")
    draft = pages.Contents(first, first, "loot")
    page, removed = (pages.add_page(by=world.ana, contents=draft) for _ in range(2))
    pages.edit_page(by=gm, page_id=page.id, base=draft, contents=pages.Contents(typed, typed))
    pages.set_removed(by=gm, page_id=removed.id, is_removed=True)
    gms_page = pages.add_page(by=gm, contents=draft, is_shown=False)
    world.keep(page=page, removed_page=removed, gms_page=gms_page)


def _add_small_texts(world):
    conditions.set_condition(by=world.gm, character_id=world["driver"], condition=marked("Muddy"))
    write_front_page(by=world.gm, premise=marked("Italy"), pace="", picture_ids=[])
    campaign = world.gm.campaign
    scout = campaign.characters.filter(id=world["scout"])
    scout.update(short_name=f"{TAG}>")
    driver = campaign.characters.filter(id=world["driver"])
    driver.update(named_rolls=[{"name": marked("Luck"), "dice": "2d6"}])
    shout = {"name": marked("Shout"), "key": "shout", "text": marked("Loud")}
    driver.update(own_powers=[shout], fields={"idade": marked("19")})
    edit = {"part": "rank", "before": marked("Private"), "after": marked("Corporal")}
    scout.get().edits.create(number=1, by=world.bia, waits_for_gm=True, **edit)
    world.keep(epilogue=marked("It held"))
    campaign.missions.filter(id=world["past_mission"]).update(epilogue=world["epilogue"])
    campaign.attacks.filter(id=world["aimed"]).update(scenery=[marked("Door")])


# What some requests need first. Each may return more things for the table to name.


def between_missions(world):
    close_mission(by=world.gm, mission_id=world["mission"], dead=[world["wounded"]])


def with_the_driver_apart(world):
    scenes.split(by=world.gm, name=marked("The mill"), character_ids=[world["driver"]])


def between_sessions(world):
    game_sessions.close_session(by=world.gm)


def on_mhanan(world):
    """The same people, in a campaign of the other game."""
    campaign = Campaign.objects.create(name=marked("Mhanan"), ruleset="mhanan")
    gm, ana, *_ = (
        campaign.members.create(user=seat.user, name=seat.name, role=seat.role)
        for seat in (world.gm, world.ana, world.bia, world.spectator)
    )
    sent = building.submit_sheet(by=ana, sheet=Sheet(marked("Iracema"), skills={"fr": 3}))
    return {
        "campaign": campaign.id,
        "test_key": "check",
        "ana": ana.id,
        "driver": review.approve(by=gm, character_id=sent.id).id,
        "ledger_length": sent.ledger.count(),
        "sentry": npcs.create_npc(by=gm, name=marked("Ogre"), levels={"fr": 4}).id,
    }


def deleted(world):
    deletion.delete_campaign(by=world.gm)


def posting_to_discord(world):
    save_hook(by=world.gm, address=WEBHOOK, site="http://testserver")


def open_permalinks(world):
    Campaign.objects.filter(id=world["campaign"]).update(open_permalinks=True)


def ana_owns_the_server(world):
    User.objects.filter(id=world.ana.user_id).update(is_owner=True)


def open_to_strangers(world):
    User.objects.filter(id=world.ana.user_id).update(is_owner=True, admits_strangers=True)


def a_new_server(world):
    OneTimeLink.objects.all().delete()
    return {"owner_secret": _last_part(links.owner_link())}
