"""The limits of a formula, and why one is refused."""

from enum import Enum, auto

MAX_LENGTH = 200
MAX_TERMS = 20
MAX_DEPTH = 10
MAX_REPEATS = 20
MAX_DICE = 100
MAX_SIDES = 1000
MAX_NUMBER = 100_000
MAX_RESULT = 1_000_000_000
MAX_EXPLOSIONS = 100  # in one term
MAX_REROLLS = 200  # of one die
MAX_WORK = 200_000  # the most steps in one calculation of odds


class Fault(Enum):
    UNREADABLE = auto()
    TOO_LONG = auto()
    TOO_MANY_TERMS = auto()
    TOO_DEEP = auto()
    UNCLOSED = auto()
    REPEATS = auto()
    DICE_COUNT = auto()
    SIDES = auto()
    KEEP = auto()
    REROLL = auto()  # it matches no face, or so many that it would hardly end
    NUMBER = auto()
    RESULT = auto()
    DIVISION_BY_ZERO = auto()  # the divisor can be zero, or have either sign
    UNKNOWN_NAME = auto()
    DICE_NOT_ALLOWED = auto()
    IN_THE_LABEL = auto()
    LABEL_OR_NOTATION = auto()
    ADVANTAGE = auto()  # asked of dice that have no one die to double
    EXPLODES_OR_COUNTS = auto()
    TWO_MINUS_SIGNS = auto()
    TOO_MUCH_WORK = auto()


class FormulaError(ValueError):
    """A refused formula. `position` counts from 1, and `name` is the word that is not known."""

    def __init__(self, fault: Fault, index: int = 0, name: str = "") -> None:
        super().__init__(f"{fault.name} at {index + 1}")
        self.fault = fault
        self.position = index + 1
        self.name = name
