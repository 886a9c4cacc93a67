"""An entry's HTML is kept, and given again only to one who would have been drawn the same."""

from unittest import mock

from django.utils import translation

from campaigns.lib.rewording import reworded
from campaigns.live.tickets import Recipient
from config.demo.campaign import make_demo
from rolls.checks.rolling import roll
from rolls.display import drawing, feed
from rolls.display.drawing import draw
from rolls.obstacles import rulings
from tests.rolls.play import HIGH, LOW, log_of, marsh, sneaking_past
from tests.rolls.story.telling import say


def sneak(cast):
    terms = sneaking_past(cast.sentry, concealed=True)
    return roll(by=cast.gm, character_id=cast.scout.id, terms=terms, dice=(HIGH, LOW))


def drawings_made(*entries):
    with mock.patch.object(drawing, "summary_of", wraps=drawing.summary_of) as told:
        for entry in entries:
            draw(entry)
    return told.call_count


def test_two_players_share_one_drawing_and_the_gm_has_another(cast):
    sneak(cast)
    assert drawings_made(*(log_of(seat)[0] for seat in (cast.ana, cast.bia, cast.ana))) == 1
    assert drawings_made(log_of(cast.gm)[0], log_of(cast.gm)[0]) == 1


def test_what_the_gm_was_drawn_reaches_a_player_only_with_a_reveal(cast):
    entry = sneak(cast)
    assert "sum concealed" not in draw(log_of(cast.gm)[0])
    assert "sum concealed" in draw(log_of(cast.ana)[0])
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    assert "sum concealed" not in draw(log_of(cast.ana)[0])


def test_a_ruling_a_language_and_a_games_words_each_draw_it_anew(cast):
    entry = sneak(cast)
    assert "Voided" not in draw(log_of(cast.ana)[0])
    rulings.void(by=cast.gm, entry_id=entry.id)
    assert "Voided" in draw(log_of(cast.ana)[0])
    with translation.override("pt-br"):
        assert "Voided" not in draw(log_of(cast.ana)[0])
    with reworded(lambda language, message: message.replace("Voided", "Struck out")):
        assert "Struck out" in draw(log_of(cast.ana)[0])


def test_a_post_is_never_kept(cast):
    say(cast.gm, "The bridge is mined.")
    assert drawings_made(log_of(cast.ana)[0], log_of(cast.ana)[0]) == 2


def lenses(*seats, languages=("en",)):
    return [Recipient(seat.viewer, "html", each, "UTC") for seat in seats for each in languages]


def test_a_stream_draws_a_roll_once_for_the_players_and_once_with_the_gms_tools(cast):
    roll(by=cast.ana, character_id=cast.driver.id, terms=marsh())
    gm, ana, bia = lenses(cast.gm, cast.ana, cast.bia)
    with mock.patch.object(drawing, "summary_of", wraps=drawing.summary_of) as told:
        frames = feed.read_after(cast.campaign.id, 0, [gm, ana, bia]).frames
    assert told.call_count == 2
    assert [b"hx-target" in frames[each] for each in (gm, ana, bia)] == [True, False, False]


def test_each_stream_gets_what_it_would_get_alone(db):
    campaign = make_demo(rolls=60).campaign
    table = lenses(*campaign.members.all(), languages=("en", "pt-br"))
    for start in range(0, campaign.entries.count(), feed.BATCH):
        together = feed.read_after(campaign.id, start, table).frames
        alone = {each: feed.read_after(campaign.id, start, [each]).frames[each] for each in table}
        assert together == alone
        assert len(set(alone.values())) >= 4
