"""Why a formula or a game's file is refused, in the viewer's language."""

from django.utils.translation import gettext as _

from campaigns.games.faults import Cause, GameError
from campaigns.games.files import read_game
from campaigns.games.formulas import Fault, FormulaError, faults
from campaigns.games.game import Game
from campaigns.lib.refusals import Invalid, Refusal, TooLarge


def game_or_refuse(text: str, field: str = "file") -> Game:
    try:
        return read_game(text)
    except GameError as error:
        raise game_refusal(error, field) from error


def game_refusal(error: GameError, field: str = "file") -> Refusal:
    """Builds the refusal of a game's file, which names the key or the line, and the cause."""
    facts = {"key": _printable(error.key), "line": error.line, "cause": cause_in_words(error)}
    if error.key:
        message = _("In the game's file, at “%(key)s”: %(cause)s")
    elif error.line:
        message = _("In the game's file, at line %(line)d: %(cause)s")
    else:
        message = _("In the game's file: %(cause)s")
    return (TooLarge if error.cause == Cause.TOO_LARGE else Invalid)(message % facts, field)


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def cause_in_words(error: GameError) -> str:
    if formula := error.formula if error.cause == Cause.FORMULA else None:
        details = {"position": formula.position, "reason": reason_for(formula, error.detail)}
        if formula.fault == Fault.UNKNOWN_NAME:
            details["reason"] = _("“%s” is not a name that this formula can use.") % formula.name
        return _printable(_("at position %(position)d, %(reason)s") % details)
    return {
        Cause.TOO_LARGE: _("use at most %(limit)s characters."),
        Cause.NOT_TOML: _("this is not TOML. Look for a missing quote, comma or bracket."),
        Cause.MISSING: _("this is missing."),
        Cause.UNKNOWN_KEY: _("a game has no such key. Check its spelling."),
        Cause.WRONG_TYPE: _("this is the wrong kind of value, such as a text for a number."),
        Cause.NOT_A_CHOICE: _("choose one of: %(detail)s."),
        Cause.BAD_CHARACTERS: _("this has characters that cannot be used here."),
        Cause.TOO_LONG: _("use at most %(limit)s characters."),
        Cause.TOO_MANY: _("there can be at most %(limit)s of these."),
        Cause.RESERVED_NAME: _("formulas already use the name “%(detail)s”. Choose another."),
        Cause.NEEDS_FORMAT_2: _("to use this, start the file with “format = 2”."),
        Cause.CIRCULAR: _("this depends on itself, through “%(detail)s”."),
        Cause.PRICE: _("level %(detail)s must cost from 0 to %(limit)s points."),
        Cause.KEY_TOO_LONG: _("its key can have at most %(limit)s characters."),
        Cause.RESERVED: _("Quartel uses “%(detail)s” itself. Choose another key."),
        Cause.TOO_SHORT: _("give at least %(limit)s."),
        Cause.TOO_HIGH: _("this can be at most %(limit)s."),
        Cause.TOO_LOW: _("this must be at least %(limit)s."),
        Cause.BACKWARDS: _("put the lowest first, and then the highest."),
        Cause.OUT_OF_RANGE: _("%(detail)s is outside the game's own levels or difficulties."),
        Cause.REPEATED: _("“%(detail)s” is already in use."),
        Cause.UNKNOWN: _("the game has nothing called “%(detail)s”."),
        Cause.COSTS: _("give %(limit)s costs, one for each level above the lowest."),
        Cause.OVER_BUDGET: _("this costs more than the game's %(limit)s points."),
        Cause.NOT_A_NUMBER: _("this formula must give one number, with no repeat or comparison."),
        Cause.LAST_HAS_WHEN: _("the last outcome takes whatever is left, so it has no “when”."),
        Cause.NEVER_DECIDED: _("at some levels every throw is thrown again, so it never ends."),
        Cause.TOO_MUCH_WORK: _("the odds of this take too long to work out."),
        Cause.LOW_CONTRAST: _("these colours are too alike to read one on the other: %(detail)s."),
    }[error.cause] % {"limit": error.limit, "detail": _printable(error.detail)}


def reason_for(error: FormulaError, text: str) -> str:
    rest = text[error.position - 1 :][:12].strip()
    if error.fault == Fault.UNREADABLE and not rest:
        return _("dice or a number should follow.")
    unknown = _("“%s” is not notation that Quartel knows. Try 2d6+3 or 4d6kh3.")
    uncounted = _("“%s” would not count. Put the label last, or start it with #.")
    unclear = _(
        "“%s” would not change the roll. Write it like 2d6+3, 2d6*2 or 4d6dl1, or put # before "
        "a label."
    )
    return {
        Fault.UNREADABLE: unknown % rest,
        Fault.IN_THE_LABEL: uncounted % rest,
        Fault.LABEL_OR_NOTATION: unclear % rest,
        Fault.ADVANTAGE: _(
            "say which dice to keep: 2d20kh1 keeps the higher, and 2d20kl1 the lower."
        ),
        Fault.EXPLODES_OR_COUNTS: _(
            "only the highest face explodes. To count dice too, write 6d10>=8!. To test the "
            "total, leave a space: 3d6! > 12."
        ),
        Fault.TWO_MINUS_SIGNS: _("use one minus sign, as in 3d6-1."),
        Fault.UNKNOWN_NAME: _("“%s” is neither dice nor a skill of this campaign.") % error.name,
        Fault.TOO_LONG: _("use at most %d characters.") % faults.MAX_LENGTH,
        Fault.TOO_MANY_TERMS: _("add up at most %d terms.") % faults.MAX_TERMS,
        Fault.TOO_DEEP: _("nest at most %d parentheses.") % faults.MAX_DEPTH,
        Fault.UNCLOSED: _("this parenthesis is never closed."),
        Fault.REPEATS: _("repeat dice from 1 to %d times.") % faults.MAX_REPEATS,
        Fault.DICE_COUNT: _("roll from 1 to %d dice in all.") % faults.MAX_DICE,
        Fault.SIDES: _("a die has from 2 to %d sides.") % faults.MAX_SIDES,
        Fault.KEEP: _("keep at least %d die, and no more than you roll.") % 1,
        Fault.REROLL: _("this would throw no face again, or nearly all of them."),
        Fault.NUMBER: _("a number can be at most %d.") % faults.MAX_NUMBER,
        Fault.RESULT: _("the result can be at most %d.") % faults.MAX_RESULT,
        Fault.DIVISION_BY_ZERO: _("this could divide by zero."),
        Fault.DICE_NOT_ALLOWED: _("use a number or a skill here, not dice."),
        Fault.TOO_MUCH_WORK: _("the odds of this take too long to work out."),
    }[error.fault]
