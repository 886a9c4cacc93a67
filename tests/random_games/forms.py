"""Fills a form in at random, as a person could, and presses one of its buttons."""

from collections import defaultdict
from dataclasses import dataclass

from tests.random_games.actions import CHANCES, NUMBERS, TEXTS, USUAL_CHANCE, WORDS
from tests.random_games.offers import SUBMIT, can_be_used, label_of, parse

FIELDS = "input, select, textarea"
CHOICES = ("radio", "checkbox", "select")
# By route: a hidden field that the server does not read.
ONLY_TELLS_TAPS_APART = {"table:attempt": "round"}
PER_PAGE = ("csrfmiddlewaretoken", "key")
# The parts of a form that the styles hide, by what is ticked in it.
HIDDEN_BY_STYLES = """
    .terms:has(.opposed[checked]) .solo-only, .terms:not(:has(.opposed[checked])) .opposed-only,
    .terms:has([value=secret][checked]) .unless-secret,
    .aim:has(.for-several[checked]) .one, .aim:not(:has(.for-several[checked])) .several,
    .strike:not(:has([value=collision][checked])) .collision-only
"""


@dataclass(frozen=True)
class Filled:
    label: str
    values: dict  # each name has a list
    open_fields: frozenset = frozenset()  # those that were typed in, or left empty

    def explains(self, field):
        """Whether a refusal of this field is about what the person typed, or did not type."""
        return bool(field) and any(name.endswith(field) for name in self.open_fields)


def fill_in(offer, luck, scene):
    """`scene` is the one on screen. Gives None if the form has no button to press."""
    form = parse(offer.form).css_first("[hx-post]")
    if form.tag != "form":
        return Filled(label_of(form), _in_scene(_own_value(form), scene))
    fields = [each for each in form.css(FIELDS) if _is_sent(each)]
    changeable = [each for each in fields if _kind(each) != "hidden" and can_be_used(each)]
    groups = defaultdict(list)
    for each in changeable:
        groups[each.attributes.get("name") or str(each.mem_id)].append(each)
    as_it_came = _values(fields)
    for group in groups.values():
        if _is_shown(group[0], form):
            _change(group, luck)
    buttons = [each for each in form.css(SUBMIT) if _can_be_pressed(each, form)]
    if not buttons:
        return None
    button = _choose_button(buttons, luck)
    values = _values(fields) | _own_value(button)
    if form.id == "write":
        _address_the_post(values, form, scene)
    typed = {n for n, (first, *_) in groups.items() if _kind(first) not in CHOICES}
    typed = {name for name in typed if values.get(name) != as_it_came.get(name)}
    return Filled(label_of(button), _in_scene(values, scene), typed | _empty(groups, values))


def as_it_stands(offer):
    """What each of its buttons would send, with something in each field that must have a value."""
    form = parse(offer.form).css_first("[hx-post]")
    if form.tag != "form":
        return [Filled(label_of(form), _own_value(form))]
    fields = [each for each in form.css(FIELDS) if _is_sent(each)]
    names = {each.attributes.get("name") for each in fields} - {None}
    for each in fields:
        if _kind(each) == "radio" and each.attributes["name"] not in _values(fields):
            _mark(each, "checked", True)
        elif "required" in each.attributes and not _text(each):
            usual = {"number": "1", "date": TEXTS["until"][0]}
            each.attrs["value"] = usual.get(_kind(each), "1d6")
    values = _values(fields)
    return [
        Filled(label_of(button), values | _own_value(button), _empty(names, values))
        for button in form.css(SUBMIT)
        if _can_be_pressed(button, form)
    ]


def _empty(names, values):
    return frozenset(name for name in names if not any(values.get(name, ())))


def could_send(offer, values):
    """Whether this form has the hidden fields, and a button, that these values came from."""
    form = parse(offer.form).css_first("[hx-post]")
    if form.tag != "form":
        return _own_value(form).items() <= values.items()
    hidden = _values(each for each in form.css("input[type=hidden]") if _is_sent(each))
    hidden.pop(ONLY_TELLS_TAPS_APART.get(offer.route), None)
    buttons = [_own_value(each) for each in form.css(SUBMIT) if can_be_used(each)]
    has_the_button = any(each.items() <= values.items() for each in buttons)
    return has_the_button and (form.id == "write" or hidden.items() <= values.items())


def _kind(field):
    return field.attributes.get("type") or field.tag


def _is_sent(field):
    attributes = field.attributes
    return attributes.get("name") not in PER_PAGE and not {"disabled", "form"} & attributes.keys()


def _is_shown(node, form):
    hidden = {each.mem_id for each in form.parent.css(HIDDEN_BY_STYLES)}
    while hidden and node is not None:
        if node.mem_id in hidden:
            return False
        node = node.parent
    return True


def _can_be_pressed(button, form):
    return "form" not in button.attributes and can_be_used(button) and _is_shown(button, form)


def _choose_button(buttons, luck):
    """A row of buttons with one name is as likely as a single button."""
    name = luck.choice(sorted({each.attributes.get("name", "") for each in buttons}))
    return luck.choice([each for each in buttons if each.attributes.get("name", "") == name])


def _change(group, luck):
    """`group` is one field, or the radios or checkboxes that share a name."""
    first, kind = group[0], _kind(group[0])
    name = first.attributes.get("name") or ""
    is_wanted = luck.random() < CHANCES.get(name.partition("-")[0], USUAL_CHANCE)
    if kind == "radio":
        has_a_default = name == "place" and not first.parser.css_first("[data-must-choose]")
        if is_wanted or not (has_a_default or any("checked" in n.attributes for n in group)):
            _mark_only(luck.choice(group), group, "checked")
    elif kind == "checkbox":
        if is_wanted:
            for each in luck.sample(group, luck.randint(1, min(len(group), 3))):
                _mark(each, "checked", "checked" not in each.attributes)
    elif kind == "select":
        if is_wanted and (options := first.css("option:not([disabled])")):
            _mark_only(luck.choice(options), options, "selected")
    elif kind != "file" and (is_wanted or ("required" in first.attributes and not _text(first))):
        first.attrs["value"] = _typed(first, name, luck)


def _typed(field, name, luck):
    if _kind(field) != "number":
        return luck.choice(TEXTS.get(name, WORDS))
    usual = NUMBERS.get(name, range(7))
    low, high = (int(field.attributes.get(end) or n) for end, n in (("min", -99), ("max", 99)))
    return str(max(low, min(luck.choice(usual), high)))


def _mark(node, attribute, is_on):
    if is_on:
        node.attrs[attribute] = ""
    elif attribute in node.attributes:
        del node.attrs[attribute]


def _mark_only(chosen, nodes, attribute):
    for each in nodes:
        _mark(each, attribute, each is chosen)


def _text(field):
    return field.attributes.get("value") or field.text()


def _values(fields):
    values = defaultdict(list)
    for field in fields:
        kind, name = _kind(field), field.attributes.get("name")
        if not name or kind == "file":
            continue
        if kind == "select":
            if option := field.css_first("option[selected]") or field.css_first("option"):
                values[name].append(option.attributes["value"] or "")
        elif kind not in ("radio", "checkbox"):
            values[name].append(_text(field))
        elif "checked" in field.attributes:
            values[name].append(field.attributes.get("value", "on") or "")
    return dict(values)


def _own_value(button):
    name = button.attributes.get("name")
    return {name: [button.attributes.get("value") or ""]} if name else {}


def _in_scene(values, scene):
    """The table's script adds the scene on screen to each request."""
    return {"scene": [scene]} | values if scene else values


def _address_the_post(values, form, scene):
    """The writing box's script fills its hidden fields from what is ticked."""
    values["scene"] = values.get("place", [scene or values["scene"][0]])
    if any(values["answers"]):
        values.pop("to", None)
    elif "to" in values or form.css_first("[data-gm-alone][checked]"):
        values["whisper"] = ["true"]
