"""The people and characters that most tests share."""

from dataclasses import dataclass

from django.test import Client

from campaigns.accounts.models import User, issue_token
from campaigns.models import Campaign, Member, Role
from characters.models import Character, Status
from characters.sheets.short_names import give_short_name

DRIVER = {"pilotagem": 4, "mecanica": 7, "atencao": 4, "frieza": 4, "camuflagem": 3,
          "resistencia": 3, "radiocomunicacao": 3, "atletismo": 2, "idioma": 2}  # fmt: skip
SCOUT = {"camuflagem": 7, "atencao": 6, "sobrevivencia": 5, "medicina": 6, "atletismo": 4,
         "interrogatorio": 4}  # fmt: skip


def make_seat(campaign, name, role=Role.PLAYER):
    user = User.objects.filter(username=name).first() or User.objects.create(username=name)
    return Member.objects.create(campaign=campaign, user=user, name=name, role=role)


def make_character(campaign, name, levels, player=None, hidden=False):
    character = Character.objects.create(
        campaign=campaign, player=player, name=name, status=Status.APPROVED, hidden=hidden
    )
    if player:
        give_short_name(character)
    for key, level in levels.items():
        character.skills.create(key=key, level=level, justification="Learnt before the war.")
    return character


@dataclass
class Cast:
    campaign: Campaign
    gm: Member
    ana: Member  # plays the driver
    bia: Member  # plays the scout
    spectator: Member
    outsider: Member  # the GM of another campaign
    driver: Character
    scout: Character
    sentry: Character  # an NPC that the table knows of


def make_cast(ruleset="vingador", driver=DRIVER, scout=SCOUT, sentry=None):
    campaign = Campaign.objects.create(name="Monte Castello", ruleset=ruleset)
    gm, ana, bia = (
        make_seat(campaign, "gm", Role.GM),
        *(make_seat(campaign, n) for n in ("ana", "bia")),
    )
    return Cast(
        campaign,
        gm,
        ana,
        bia,
        spectator=make_seat(campaign, "spectator", Role.SPECTATOR),
        outsider=make_seat(Campaign.objects.create(name="Elsewhere"), "outsider", Role.GM),
        driver=make_character(campaign, "Conceição", driver, ana),
        scout=make_character(campaign, "Tião", scout, bia),
        sentry=make_character(campaign, "Sentinela", sentry or {"atencao": 3}),
    )


def signed_in(member, **headers):
    client = Client(headers=headers)
    client.force_login(member.user)
    return client


def token_of(member):
    return issue_token(user=member.user, name="tests")


class Api:
    """A member's token, with paths relative to a campaign."""

    def __init__(self, member, campaign=None):
        self.client = Client(headers={"Authorization": f"Bearer {token_of(member)}"})
        self.root = f"/api/v1/campaigns/{(campaign or member.campaign).id}/"

    def get(self, path, **query):
        return self.client.get(self.root + path, query)

    def post(self, path, body, **headers):
        return self.client.post(self.root + path, body, "application/json", headers=headers)
