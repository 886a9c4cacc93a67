import re
from itertools import combinations
from math import dist

import pytest
from django.conf import settings
from PIL import Image, ImageCms

from campaigns.games.contrast import LEAST_CONTRAST, UNPAINTED, _contrast
from campaigns.games.playing import rules_of
from campaigns.lib.colours import COLOURS, free_colour
from characters.sheets.colours import give_colour, give_everyone_a_colour
from tests.cast import make_character

STYLE = (settings.BASE_DIR / "static/pictures/pictures.css").read_text()
LIGHT, DARK = (re.findall(rf"--{shade}: (#\w{{6}});", STYLE) for shade in ("deep", "pale"))


def enlist(cast, name):
    character = make_character(cast.campaign, name, {}, cast.ana)
    give_colour(character)
    return character


def in_lab(colour):
    profiles = map(ImageCms.createProfile, ("sRGB", "LAB"))
    lab = ImageCms.profileToProfile(Image.new("RGB", (1, 1), colour), *profiles, outputMode="LAB")
    lightness, a, b = (band.getpixel((0, 0)) for band in lab.split())
    return lightness / 2.55, a, b


def test_eight_who_enlist_get_eight_colours_and_keep_them(cast):
    squad = [enlist(cast, f"Recruit {n}") for n in range(8)]
    assert [each.colour for each in squad] == list(range(8))
    squad[0].delete()
    give_colour(squad[3])
    give_everyone_a_colour(cast.campaign)
    squad[3].refresh_from_db()
    assert squad[3].colour == 3


def test_a_campaign_from_before_colours_gets_one_for_each_players_character(cast):
    give_everyone_a_colour(cast.campaign)
    colours = dict(cast.campaign.characters.values_list("id", "colour"))
    assert (colours[cast.driver.id], colours[cast.scout.id]) == (0, 1)
    assert colours[cast.sentry.id] is None


def test_the_colour_of_the_dead_comes_back_only_when_no_other_is_left():
    assert free_colour(living=[1], dead=[0]) == 2
    assert free_colour(living=COLOURS[:4], dead=COLOURS[4:]) == 4


@pytest.mark.parametrize(("place", "colours"), list(enumerate([LIGHT, DARK])))
def test_the_colours_can_be_read_and_told_apart(place, colours):
    assert len(colours) == len(COLOURS)
    look = rules_of("mhanan").game.look
    painted = (look.light, look.dark)[place]
    for paint in ("paper", "paper_shade"):
        for ground in {UNPAINTED[paint][place], painted.get(paint, UNPAINTED[paint][place])}:
            assert min(_contrast(each, ground) for each in colours) >= LEAST_CONTRAST
    assert min(dist(*pair) for pair in combinations(map(in_lab, colours[:8]), 2)) > 24
