import re

import pytest
from django.test import Client
from django.utils import timezone

from campaigns.accounts.models import User
from campaigns.group import deletion, seats
from campaigns.models import Campaign, Role
from tests.campaigns.doors import PASSWORD, at, invitation_path, sign_in, who, with_password
from tests.cast import Api, make_seat, signed_in

NEW = "senta a pua agora"


def ask(gm, seat):
    return signed_in(gm).post(at(gm, f"people/{seat.id}/password-link/"))


def link_from(gm, seat):
    return re.search(r"/new-password/\w+/", ask(gm, seat).text)[0]


def use(link, others="", client=None, password=NEW):
    return (client or Client()).post(link, {"password": password, "other_links": others})


def has_new_password(name="ana"):
    return User.objects.get(username=name).check_password(NEW)


def code_of(member):
    response = signed_in(member).post("/account/recovery-code/", {"current": PASSWORD})
    return response.context["code"]


def recover(name, code, client=None, password=NEW):
    fields = {"username": name, "code": code, "password": password}
    return (client or Client()).post("/recover/", fields)


def test_the_gms_link_gives_a_new_password_on_the_same_account_once(cast, client):
    lost_phone, bot, link = signed_in(cast.ana), Api(cast.ana), link_from(cast.gm, cast.ana)
    assert Client().get(link).status_code == 200  # a chat's preview
    assert use(link, password="short").status_code == 422

    use(link, client=client)

    assert (who(client), who(lost_phone)) == ("ana", "")
    assert sign_in("ana", NEW).status_code == 302
    assert bot.get("characters").status_code == 401
    assert use(link).status_code == 404
    assert "with a link from gm" in client.get("/account/").text


def test_an_account_in_two_campaigns_needs_a_link_from_a_gm_of_each(cast):
    elsewhere = make_seat(cast.outsider.campaign, "ana")
    link = link_from(cast.gm, cast.ana)
    for_someone_else = link_from(cast.outsider, make_seat(cast.outsider.campaign, "caio"))

    for others in ("", link, for_someone_else, "nonsense"):
        refused = use(link, others)
        assert refused.status_code == 422 and "Elsewhere" not in refused.text
    assert not has_new_password()

    use(link, f"Toma: https://rpg.example{link_from(cast.outsider, elsewhere)} abraço")
    assert has_new_password()


def test_one_link_serves_for_two_campaigns_of_one_gm(cast):
    make_seat(cast.outsider.campaign, "ana")
    make_seat(cast.outsider.campaign, "gm", Role.GM)

    use(link_from(cast.gm, cast.ana))

    assert has_new_password()


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_player_who_once_tried_out_a_campaign_alone_uses_her_gms_link(cast, is_deleted):
    own = make_seat(Campaign.objects.create(name="Rascunho"), "ana", Role.GM)
    if is_deleted:
        deletion.delete_campaign(by=own)

    use(link_from(cast.gm, cast.ana))

    assert has_new_password()


@pytest.mark.parametrize("has_left", [False, True])
def test_the_only_gm_of_other_people_is_told_that_no_link_can_serve(cast, has_left):
    own = make_seat(Campaign.objects.create(name="Segredos"), "ana", Role.GM)
    her_player = make_seat(own.campaign, "gm")
    if has_left:
        seats.leave_campaign(by=her_player)
    link = link_from(cast.gm, cast.ana)

    for answer in (Client().get(link), use(link)):
        assert answer.status_code == 409 and "recovery code" in answer.text
    assert not has_new_password()


def joins_elsewhere(cast):
    make_seat(cast.outsider.campaign, "ana")


def runs_a_deleted_campaign(cast):
    deletion.delete_campaign(by=make_seat(cast.outsider.campaign, "ana", Role.GM))


def comes_to_own_the_server(cast):
    User.objects.filter(username="ana").update(is_owner=True)


def leaves(cast):
    seats.leave_campaign(by=cast.ana)


def has_her_gm_demoted(cast):
    second = make_seat(cast.campaign, "second", Role.GM)
    seats.change_role(by=second, seat_id=cast.gm.id, role="player")


def gets_a_newer_link(cast):
    link_from(cast.gm, cast.ana)


def waits_too_long(cast):
    cast.ana.user.password_links.update(expires_at=timezone.now())


def signs_the_others_out(cast):
    signed_in(cast.ana).post("/account/devices/sign-out/")


@pytest.mark.parametrize(
    "meanwhile",
    [joins_elsewhere, runs_a_deleted_campaign, comes_to_own_the_server, leaves,
     has_her_gm_demoted, gets_a_newer_link, waits_too_long, signs_the_others_out],
)  # fmt: skip
def test_a_link_is_judged_when_it_is_used(cast, meanwhile):
    link = link_from(cast.gm, cast.ana)
    meanwhile(cast)

    assert use(link).status_code in (404, 422)
    assert not has_new_password()


def test_no_link_is_made_for_the_owner_for_oneself_or_for_an_empty_seat(cast):
    comes_to_own_the_server(cast)
    seats.leave_campaign(by=cast.bia)

    statuses = [ask(cast.gm, seat).status_code for seat in (cast.ana, cast.gm, cast.bia)]

    assert statuses == [409] * 3


def test_a_link_leads_to_no_seat_that_the_account_left_in_another_campaign(cast, client):
    left = make_seat(cast.outsider.campaign, "ana")
    seats.leave_campaign(by=left)

    use(link_from(cast.gm, cast.ana), client=client)
    client.post(invitation_path(cast.outsider))

    assert cast.outsider.campaign.members.get(user=cast.ana.user) != left


def test_a_sole_gm_gets_back_in_with_a_recovery_code_once(cast, client):
    code = code_of(with_password(cast.gm))
    assert code not in str(User.objects.values())
    assert recover("gm", code, password="short").status_code == 422

    recover("GM", f" {code.upper().replace('-', ' ')} ", client)

    assert who(client) == "gm" and has_new_password("gm")
    assert recover("gm", code).status_code == 422


def test_a_code_opens_only_its_own_account_and_only_the_latest_does(cast):
    with_password(cast.gm)
    earlier, latest = code_of(cast.gm), code_of(cast.gm)

    tries = [("gm", earlier), ("ana", latest), ("ana", "-"), ("nobody", latest)]

    assert [recover(*each).status_code for each in tries] == [422] * 4


def test_a_lost_phone_cannot_make_a_code(cast):
    phone = signed_in(with_password(cast.ana))

    assert phone.post("/account/recovery-code/", {"current": "a guess"}).status_code == 422


def test_a_code_made_under_an_earlier_password_is_void(cast):
    code = code_of(with_password(cast.ana))

    use(link_from(cast.gm, cast.ana))

    assert recover("ana", code).status_code == 422
