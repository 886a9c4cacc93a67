"""The demo campaign with something on every screen: first between missions, then in a fight."""

from campaigns import game_sessions
from campaigns.accounts import links
from campaigns.group import invitations
from campaigns.models import Role
from campaigns.notebook import pages
from characters.gear import armoury, items
from characters.points import deaths
from characters.points.missions import start_mission
from characters.sheets import building, house_rules
from characters.sheets.item_designs import ItemDesign
from config.demo.campaign import make_demo
from rolls.checks.terms import Terms
from rolls.combat import props, sight
from rolls.maps import editing, moving
from rolls.obstacles import obstacles
from rolls.story import pieces, prepared_posts, progress_clocks
from rolls.talk import chat
from tests.cast import make_seat
from tests.characters.story import propose, sheet_with
from tests.releases.narration import narrate
from tests.rolls.combat.skirmish import fight, hurt
from tests.rolls.play import ask, ask_at
from tests.rolls.story.telling import say, scene_for


class LivedIn:
    """`ids` holds a value for each parameter that a route may have."""

    def __init__(self, ruleset):
        demo = make_demo(ruleset, rolls=8)
        self.gm = gm = demo.campaign.members.get(role=Role.GM)
        self.hero, self.wounded, self.fallen = (each.character for each in demo.players[:3])
        self.player = self.hero.player
        self.spectator = make_seat(gm.campaign, "W" * 60, Role.SPECTATOR)
        self.skill = self.hero.skills.filter(level__gt=0).earliest("key")
        levels = {self.skill.key: 3}
        self.draft = building.start_draft(by=self.player, sheet=sheet_with(levels, name="W" * 80))
        self.sent = building.submit_sheet(
            by=self.player, sheet=sheet_with(levels, backstory="w" * 300)
        )
        if ruleset == "vingador":
            house_rules.set_borrowing(by=gm, dying=True, visibility=True, scenery=True)
            propose(self.hero, self.skill.key, self.skill.level + 1, course="Night school")
        invitation = invitations.invite(by=gm)
        self.ids = {
            "campaign_id": gm.campaign_id,
            "character_id": self.hero.id,
            "seat_id": self.player.id,
            "mission_id": gm.campaign.missions.get(closed_at__isnull=False).id,
            "invitation_id": invitation.id,
            "code": last_part(invitations.path_of(invitation)),
            "secret": last_part(links.sign_in_link(gm.user)),
        }

    def go_to_war(self):
        gm, campaign, game = self.gm, self.gm.campaign, self.gm.campaign.rules
        self.mission = start_mission(by=gm, mission_id=campaign.missions.get(started_at=None).id)
        session = game_sessions.open_session(by=gm)
        enemy = campaign.characters.filter(player=None, hidden=False).earliest("name")
        test = Terms(
            test=game.solo.key, skill=self.skill.key, difficulty=game.solo.usual_difficulties[2]
        )

        def rolled(face, name):
            throws = [[face] * count for count in game.solo.dice if count]
            return ask(self, test, self.hero, name=name, roll_now=True, dice=throws).entries[0]

        rolled(1, "The ford")
        entry = rolled(6, "The ridge")
        obstacle = obstacles.prepare(by=gm, name="The wire", terms=test)
        narrate(by=gm, note="Fog comes down.")
        sight.set_condition(by=gm, condition="fog")
        faces = [3] * game.solo.dice[0]
        fight(self, *((each, faces) for each in (self.hero, self.wounded, enemy)))
        hurt(self, self.wounded, 25)
        deaths.record_death(by=gm, character_id=self.fallen.id, reason="A mine.")
        door = props.make_prop(by=gm, design=props.Design(name="Door", dno=9, weakness="fire"))
        road = scene_for(self, name="W" * 80, notes="Mines.\n* Fog\n* Rain")
        clock = progress_clocks.add_clock(by=gm, scene_id=road.id, name="W" * 40, size=6)
        scene_for(self, self.wounded, name="The cellar")
        pieces.add_npcs(by=gm, scene_id=road.id, name="Guard", levels={}, notes="Asleep.")
        editing.set_map(by=gm, scene_id=road.id, picture_id=None)
        for n, each in enumerate((self.hero, enemy, door)):
            moving.move(by=gm, scene_id=road.id, thing_id=each.id, x=10 + 3 * n, y=10)
        prepared_posts.prepare_post(by=gm, scene_id=road.id, text="A flare goes up.")
        say(self.player, "Back in five.", scene=road)
        say(self.player, "I pocket it.", self.hero, road, to=[])
        rifle = armoury.stock(by=gm, design=ItemDesign(name="W" * 40, damage="2d6", capacity=5))
        items.hand_out(by=gm, item_id=rifle.id, character_ids=[self.hero.id])
        self.page, self.removed_page = (
            pages.add_page(by=gm, contents=pages.Contents(title, "Mill\n* Flour\n* Rats", "loot"))
            for title in ("W" * 60, "The mill")
        )
        pages.set_removed(by=gm, page_id=self.removed_page.id, is_removed=True)
        self.ids |= {
            "item_id": rifle.id,
            "page_id": self.page.id,
            "scene_id": road.id,
            "clock_id": clock.id,
            "message_id": chat.send_message(by=gm, text="Friday at eight?").id,
            "post_id": say(gm, "What do you do?", scene=road, calls=[self.hero]).id,
            "session_id": session.id,
            "npc_id": enemy.id,
            "obstacle_id": obstacle.id,
            "request_id": ask_at(self, obstacle, self.hero).request.id,
            "entry_id": entry.id,
            "prop_id": door.id,
        }


def last_part(path):
    return path.split("/")[-2]
