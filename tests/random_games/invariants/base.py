from rolls.log.facts import merged


def facts_of(entry):
    return merged(merged(entry.facts, entry.sealed), entry.gm_only)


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
