"""The catalogue's check finds a message wherever the source may put it."""

from scripts.catalogue import calls_in_f_strings, calls_in_jinja


def test_a_message_in_any_expression_of_a_card_is_found():
    card = """{{ _("To %(names)s")|format(names=to) if to else _("To the GM") }}
        {{ icon("lock", _('Secret')) ~ ngettext("die", "dice", count) }}"""
    assert sorted(calls_in_jinja(card)) == [
        "_('Secret')",
        "_('To %(names)s')",
        "_('To the GM')",
        "icon('lock', None)",
        "ngettext('die', 'dice', None)",
    ]


def test_a_message_inside_an_f_string_is_found():
    source = """problem = f"{field or _('The body')}: {complaint}." """
    assert calls_in_f_strings(source) == ["_('The body')"]
