"""The form for a power of a player's own."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from campaigns.games.parts import MOST_IN_A_POOL, Power
from campaigns.lib.text import clean_line, clean_text
from campaigns.models import NAME_LIMIT, Campaign
from campaigns.web.pages import cleaned
from characters.sheets.catalogue import name_of, skill_names
from characters.sheets.checking_parts import power_labels
from characters.sheets.profile import told
from characters.sheets.sheet_form import choice_field, number_field, text_field

TEXT_LIMIT = 2_000


class PowerForm(forms.Form):
    """The form of a power. It starts from the one that the GM `returned`, if there is one."""

    def __init__(
        self, campaign: Campaign, data: QueryDict | None, returned: Power | None = None
    ) -> None:
        super().__init__(data, auto_id="power-%s")
        rules, labels = campaign.rules, power_labels()
        # Hit points come last, as the pool that a power is least likely to cost.
        pools = [(pool.key, name_of(pool)) for pool in (*rules.game.pools, rules.game.hit_points)]
        rolled = [(pool.key, name_of(pool)) for pool in rules.game.pools if pool.rolled]
        self.fields = {
            "name": text_field(labels["name"], maxlength=NAME_LIMIT),
            "text": text_field(labels["text"], rows=3),
            "cost": number_field(labels["cost"], min=0, max=MOST_IN_A_POOL),
            "pool": choice_field(_("Paid in"), pools, blank=None),
            "damage": text_field(labels["damage"], placeholder="2d6 + 1"),
            "heals": text_field(labels["heals"], placeholder="1d8"),
            "skill": choice_field(labels["skill"], [*skill_names(campaign).items(), *rolled]),
        }
        if conditions := [(key, name_of(each)) for key, each in rules.conditions.items()]:
            self.fields["gives"] = choice_field(labels["gives"], conditions)
        if returned:
            pool, cost = next(iter(returned.cost.items()), (None, None))
            words = {"name": name_of(returned), "text": told(returned.text)}
            self.initial = dict(returned) | words | {"pool": pool, "cost": cost}

    def table(self) -> dict[str, Any]:
        data, labels = dict(cleaned(self)), power_labels()
        pool, cost = data.pop("pool"), data["cost"]
        data["cost"] = cost and {pool: cost}
        data["name"] = clean_line(
            data["name"], field="name", label=labels["name"], limit=NAME_LIMIT, required=True
        )
        data["text"] = clean_text(
            data["text"], field="text", label=labels["text"], limit=TEXT_LIMIT
        )
        return {key: value for key, value in data.items() if value}
