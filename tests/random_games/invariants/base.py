from rolls.log.facts import merged


def facts_of(entry):
    return merged(merged(entry.facts, entry.sealed), entry.gm_only)


def shifts_of(entry):
    """What an entry did to pools and conditions, the secret changes included."""
    facts = facts_of(entry) if entry.kind == "effect" else {}
    return [*facts.get("changes", ()), *facts.get("secret_changes", ())]


class Invariant:
    """Each game makes its own, which may keep notes. Any of its methods may raise a `Fault`."""

    def __init__(self, game):
        self.game = game

    def before(self, move):
        """Called when the move is chosen, and not yet sent."""

    def after(self, step):
        """Called once every screen has been sent what the step changed."""

    def at_the_end(self):
        """Called after the last step."""
