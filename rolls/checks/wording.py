"""What tests and outcomes are called, in the viewer's language."""

from django.utils.translation import get_language

from campaigns.games.playing import Rule, Rules


def name_of_test(rule: Rule) -> str:
    return rule.name.in_language(get_language())


def outcome_names(rule: Rule) -> dict[str, str]:
    """Returns the names of the outcomes that can end a test, best first."""
    names = rule.test.outcome_names
    return {key: names[key].in_language(get_language()) for key in rule.outcomes}


def offered_tests(rules: Rules) -> list[tuple[str, str, bool]]:
    """Returns each test's key, its name and whether it is opposed. Opposed tests come last."""
    tests = sorted(rules.tests.values(), key=lambda rule: rule.is_opposed)
    return [(rule.key, name_of_test(rule), rule.is_opposed) for rule in tests]
