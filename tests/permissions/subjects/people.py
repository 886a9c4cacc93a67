"""Who may use the routes of accounts, seats and invitations."""

from campaigns.group.first_steps import FirstStep
from campaigns.models import Campaign, Invitation
from tests.permissions import world
from tests.permissions.rows import (
    ANYONE,
    GM,
    MEMBERS,
    OWNER,
    OWNER_AND_GM,
    SIGNED_IN,
    TEXT,
    form,
    get,
    post,
)
from tests.permissions.world import PASSWORD


def _without_invitations(_world):
    Invitation.objects.all().delete()


def _just_founded(_world):
    Campaign.objects.update(first_steps=list(FirstStep))


# fmt: off
NEWCOMER = {"username": TEXT, "password": PASSWORD}
ACCOUNTS = [
    *get("home", SIGNED_IN),
    *get("home_stream", SIGNED_IN),
    *get("healthz", ANYONE),
    *get("internet", ANYONE),
    *post("set_language", ANYONE, body={"language": "pt-br", "next": "/"}, stores=False),
    *form("accounts:sign_in", ANYONE, body={"username": "{username}", "password": PASSWORD}),
    *post("accounts:sign_out", ANYONE, stores=False),
    *form("accounts:sign_up", (), body=NEWCOMER),
    *form("accounts:sign_up", ANYONE, body=NEWCOMER, given=world.open_to_strangers),
    *form("accounts:set_up", ANYONE, "owner_secret", NEWCOMER, given=world.a_new_server),
    *form("accounts:enter", ANYONE, "device_secret"),
    *form("accounts:new_password", ANYONE, "password_secret", {"password": "a newer, better one"}),
    *form("accounts:recover", ANYONE, body={
        "username": "{username}", "code": "{recovery_code}", "password": "a newer, better one"}),
    *form("accounts:recovery_code", SIGNED_IN, body={"current": PASSWORD}),
    *post("accounts:sign_others_out", SIGNED_IN, stores=False),
    *get("accounts:account", SIGNED_IN),
    *form("accounts:change_password", SIGNED_IN,
          body={"current": PASSWORD, "password": "a newer and better one"}),
    *post("accounts:add_device", SIGNED_IN),
    *post("accounts:make_token", SIGNED_IN, body={"name": TEXT}),
    *post("accounts:revoke_token", OWNER, "token", unknown=True),
    *post("accounts:admit_strangers", OWNER, body={"allowed": "on"},
          given=world.ana_owns_the_server),
    *get("server:page", OWNER, given=world.ana_owns_the_server),
    *form("server:backup", OWNER, body={"current": PASSWORD}, given=world.ana_owns_the_server,
          stores=False),
    # These need a permit and an empty server. tests/config has those who may.
    *get("server:backup_file", (), given=world.ana_owns_the_server),
    *form("server:restore", (), "owner_secret", given=world.a_new_server),
    *form("accounts:delete", SIGNED_IN, body={"current": PASSWORD}),
]

GROUP = [
    *get("campaigns:look", ANYONE, query={"heading": "serif", "light.accent": "54358a"}),
    *form("campaigns:new", SIGNED_IN,
          body={"name": TEXT, "ruleset": "vingador", "own_skills": "tiro"}),
    *form("campaigns:join", ANYONE, "invitation_code", NEWCOMER, query={"switch": "1"}),
    *get("campaigns:join", ANYONE, "invitation_code"),
    *get("campaigns:front_page", MEMBERS),
    *form("campaigns:edit_front_page", GM,
          body={"premise": TEXT, "pace": "daily", "pictures": "{unsent}"}),
    *get("campaigns:people", MEMBERS),
    *get("campaigns:seat", OWNER_AND_GM, "ana"),
    *post("campaigns:seat", OWNER_AND_GM, "ana", {"name": TEXT}),
    *post("campaigns:seat", GM, "ana", {"name": TEXT, "role": "gm"}),
    *form("campaigns:remove", GM, "ana"),
    *post("campaigns:offer_seat", GM, "ana"),
    *post("campaigns:password_link", GM, "ana"),
    *post("keep_points", OWNER_AND_GM, "driver", query={"up_to": "1"}),
    *form("campaigns:leave", MEMBERS),
    *post("campaigns:invite", GM, body={"role": "gm", "days": "7"}),
    *post("campaigns:invite_players", GM, given=_without_invitations),
    *post("campaigns:pass_over_step", GM, body={"step": "premise"}, given=_just_founded),
    *get("campaigns:invitation", GM, "invitation"),
    *post("campaigns:revoke", GM, "invitation"),
    *post("campaigns:settings", GM, body={"name": TEXT}),
    *form("campaigns:delete", GM),
    *post("campaigns:restore", GM, given=world.deleted, unknown=True),
]
# fmt: on
