import json

import pytest

from campaigns.lib.refusals import Conflict, Forbidden, Invalid, TooLarge
from campaigns.live.tickets import Recipient
from campaigns.models import Receipt
from characters.points.missions import start_mission
from characters.sheets.npcs import create_npc
from rolls.display.feed import read_after
from rolls.log import gate
from rolls.obstacles import rulings
from rolls.story import posts
from tests.cast import Api, signed_in
from tests.releases.narration import narrate
from tests.rolls.history.saga import exported, found
from tests.rolls.play import HIGH, LOW, ask, dice, log_of, marsh, on_the_table
from tests.rolls.story.telling import drawn, listed, recruit, say, texts

LOOKING = {"test": "goal", "skill": "atencao", "difficulty": 2}


def test_between_missions_players_speak_in_and_out_of_character_and_the_gm_narrates(cast):
    say(cast.gm, "Chove.")
    say(cast.gm, "- Alto!", cast.sentry)
    spoken = say(cast.ana, "Freio.\n\n- Calma!", cast.driver)
    say(cast.bia, "Volto já")
    say(cast.gm, "Pausa", out_of_character=True)

    assert [(post["name"], post["voice"]) for post in listed(cast.spectator)] == [
        ("Narration", "narration"),
        ("Sentinela", "npc"),
        ("Conceição", "character"),
        ("bia", "out_of_character"),
        ("gm", "out_of_character"),
    ]
    assert "<p>Freio.</p>\n<p>— Calma!</p>" in drawn(cast.bia, spoken)


def test_nobody_speaks_for_another_players_character_or_past_the_limit(cast):
    for character in (cast.scout, cast.sentry):
        with pytest.raises(Forbidden, match="not your character"):
            say(cast.ana, "Eu?", character)
    with pytest.raises(Invalid, match="at most 20000"):
        say(cast.ana, "a" * 20_001)
    say(cast.ana, "é" * 20_000)
    assert texts(cast.bia) == ["é" * 20_000]


def test_a_hidden_npc_speaks_as_someone(cast):
    spy = create_npc(by=cast.gm, name="Gestapo", levels={}, hidden=True)
    post = say(cast.gm, "Psiu. [[1d6]]", spy)
    (told,) = listed(cast.ana)
    assert (told["name"], told["character"], len(told["rolls"])) == ("Someone", None, 1)
    assert "Gestapo" not in f"{told} {drawn(cast.ana, post)} {exported(cast.ana)}"
    assert "Gestapo" in drawn(cast.gm, post)


def test_the_first_releases_narration_and_notes_are_posts_that_cannot_change(cast):
    fog = narrate(by=cast.gm, note="A *névoa*.")
    note = narrate(by=cast.gm, note="Você ouve.", to_id=cast.ana.id)
    say(cast.ana, "O quê?", reply_to_id=note.id)
    assert (texts(cast.ana)[1:], texts(cast.bia)) == (["Você ouve.", "O quê?"], ["A *névoa*."])
    assert "<em>névoa</em>" in drawn(cast.bia, fog)
    with pytest.raises(Invalid, match="part of the log"):
        posts.withdraw_post(by=cast.gm, post_id=fog.id)


def test_a_briefing_takes_markdown(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    mission.briefing = "Tomem a **ponte**."
    mission.save()
    assert "<strong>ponte</strong>" in signed_in(cast.ana).get(f"/c/{cast.campaign.id}/").text


def test_a_whisper_to_three_and_its_answer_reach_them_and_the_gm_alone(cast):
    (caio, cook), (davi, medic), (eva, _) = (recruit(cast, n) for n in ("caio", "davi", "eva"))
    whisper = say(cast.ana, "Plano. [[1d6 moeda]]", cast.driver, to=[cast.scout, cook, medic])
    say(davi, "Topo.", reply_to_id=whisper.id)
    rulings.void(by=cast.gm, entry_id=log_of(cast.gm)[1].id)

    for seat in (cast.gm, cast.ana, cast.bia, caio, davi):
        assert [seen.kind for seen in log_of(seat)] == ["whisper", "free", "whisper", "void"]
        assert len(found(seat, q="moeda")) == 2  # the post and its roll
    assert listed(caio)[1]["whispered_to"] == ["Conceição", "Tião", "Caio"]
    assert "Whisper to Tião, Caio, Davi" in drawn(caio, whisper)
    for seat in (eva, cast.spectator):
        assert log_of(seat) == found(seat, q="moeda") == exported(seat)["texts"] == []
        answer = Api(seat).post(f"posts/{whisper.id}/withdraw", {})
        assert answer.status_code == 404


def test_a_post_throws_a_skill_a_request_and_its_brackets_once(cast):
    request = ask(cast, marsh(), cast.driver).request
    draft = {
        "text": "Acelero [[2d6+1]].",
        "character": str(cast.driver.id),
        "rolls": [LOOKING, {"request": str(request.id)}],
    }
    api = Api(cast.ana)
    with dice(HIGH, LOW, LOW, HIGH, (3, 4)):
        first, again = (api.post("posts", draft, **{"Idempotency-Key": "k"}) for _tap in "12")
    post = first.json()
    assert (first.status_code, post) == (201, again.json())
    assert [roll["outcome"] for roll in post["rolls"]] == ["success", "failure", None]
    assert post["rolls"][2]["sides"][0]["total"] == 8

    with dice():
        edited = api.post(f"posts/{post['id']}/edit", {"text": "Paro [[9d6]]."}).json()
        withdrawn = api.post(f"posts/{post['id']}/withdraw", {}).json()
    assert edited["rolls"] == withdrawn["rolls"] == post["rolls"]


def test_a_post_with_a_bad_roll_stores_nothing_and_names_it(cast):
    with pytest.raises(Invalid, match=r"\[\[2x6\]\]"):
        say(cast.ana, "[[1d6]] [[2x6]]")
    with pytest.raises(TooLarge):
        say(cast.ana, "[[1d6]]" * 11)
    assert log_of(cast.gm) == []


def test_typed_text_never_looks_like_a_roll(cast):
    say(cast.ana, "[[3d6]]")
    real = log_of(cast.bia)[-1]
    fake = say(cast.ana, str(drawn(cast.bia, real)))
    assert drawn(cast.bia, fake).count("<article") == 1
    assert '<i class="die' not in drawn(cast.bia, fake)
    assert listed(cast.bia)[1]["rolls"] == []


def test_two_tries_in_a_post_are_refused_before_any_die_tells_the_odds(cast):
    request = ask(cast, marsh(concealed=True), cast.driver, name="The cliff").request
    with dice(), pytest.raises(Invalid, match="only once"):
        tries = [{"request": request.id}, {"obstacle": request.obstacle_id}]
        say(cast.ana, "Subo.", cast.driver, rolls=tries)


def test_a_whisper_keeps_a_request_secret_but_not_an_obstacle_that_all_follow(cast):
    swamp, request = on_the_table(cast, marsh()), ask(cast, marsh(), cast.driver).request
    with pytest.raises(Invalid, match="Others follow"):
        say(cast.ana, "Tento.", cast.driver, to=[], rolls=[{"obstacle": swamp.id}])
    say(cast.ana, "Tento.", cast.driver, to=[], rolls=[{"request": request.id}])
    assert (len(log_of(cast.ana)), log_of(cast.bia)) == (2, [])


def test_an_edit_keeps_the_earlier_versions_and_a_stale_one_is_refused(cast):
    post = say(cast.ana, "Corro.")
    for text in ("Ando.", "Ando.", "Paro."):
        posts.edit_post(by=cast.ana, post_id=post.id, text=text)
    with pytest.raises(Conflict, match="edited elsewhere"):
        posts.edit_post(by=cast.ana, post_id=post.id, text="Voo.", seen_edits=1)
    with pytest.raises(Forbidden):
        posts.edit_post(by=cast.gm, post_id=post.id, text="Voo.")

    (told,) = listed(cast.bia)
    assert (told["text"], told["edits"]) == ("Paro.", 2)
    assert [version["text"] for version in told["earlier"]] == ["Corro.", "Ando."]
    assert "Edited: see earlier versions" in drawn(cast.bia, post)


def streamed(member):
    recipients = [Recipient(member.viewer, form, "en", "UTC") for form in ("html", "json")]
    return b"".join(read_after(member.campaign_id, 0, recipients).frames.values()).decode()


def test_a_withdrawn_text_is_gone_from_everywhere_in_every_version(cast):
    api, key = Api(cast.ana), {"Idempotency-Key": "k"}
    post_id = api.post("posts", {"text": "zebra one"}, **key).json()["id"]
    api.post(f"posts/{post_id}/edit", {"text": "zebra two"}, **key)
    assert "zebra two" in streamed(cast.bia)
    for _tap in "12":
        posts.withdraw_post(by=cast.gm, post_id=post_id)

    browser, root = signed_in(cast.gm), f"/c/{cast.campaign.id}/"
    everywhere = [
        *(browser.get(root + path).text for path in ("", "history/", f"r/{post_id}/")),
        *(Api(cast.gm).get(path).getvalue() for path in ("posts", "rolls", "rolls.csv", "export")),
        *(streamed(cast.gm), json.dumps(list(Receipt.objects.values_list("body")))),
        api.post("posts", {"text": "zebra one"}, **key).text,
    ]
    assert "zebra" not in str(everywhere)
    assert found(cast.gm, q="zebra") == []
    assert "This post was withdrawn." in everywhere[0]
    assert [(post["withdrawn"], post["edits"]) for post in listed(cast.bia)] == [(True, 1)]
    assert gate.entries_known_to(cast.gm.viewer, cast.campaign.id).count() == 3
    with pytest.raises(Conflict, match="withdrawn"):
        posts.edit_post(by=cast.ana, post_id=post_id, text="Again")
