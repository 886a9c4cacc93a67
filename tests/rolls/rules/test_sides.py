"""Random fights by sides, each played with hidden NPCs and without them."""

from collections import Counter
from random import Random

from rolls.rules.turn_order import Order, Place
from tests.rolls.rules.test_turn_order import as_players_see, with_standing


def new_fight(random):
    places = [Place(f"player {n}") for n in range(4)]
    places += [Place(f"npc {n}", is_npc=True, hidden=n > 2) for n in range(5)]
    random.shuffle(places)
    order = Order(1, tuple(places), by_sides=True)
    return order.opened().settled(), order.in_the_open.opened().settled()


def test_one_side_acts_at_a_time_nobody_twice_and_the_hidden_change_nothing_for_players():
    for seed in range(150):
        random, taken = Random(seed), Counter()
        order, twin = new_fight(random)
        for _step in range(40):
            who = random.choice(order.places)
            if random.random() < 0.25:
                order = with_standing(order, who.id, not who.standing)
                twin = twin if who.hidden else with_standing(twin, who.id, not who.standing)
            elif order.acting:
                only = random.sample(order.acting, random.randint(1, len(order.acting)))
                taken.update((order.current_round, each) for each in only)
                before, order = order, order.after_turn(only=only)
                assert order.back().acting == before.acting, seed
                if seen := [each for each in only if not order.place(each).hidden]:
                    twin = twin.after_turn(only=seen)
            assert as_players_see(order) == as_players_see(twin), seed
            assert len({order.place(each).is_npc for each in order.acting}) <= 1, seed
        assert max(taken.values()) == 1, seed
