"""Why a game is refused, as facts that a caller can put into the GM's language."""

from enum import Enum, auto

from campaigns.games.formulas import FormulaError


class Cause(Enum):
    TOO_LARGE = auto()  # the file has more than `limit` characters
    NOT_TOML = auto()
    MISSING = auto()
    UNKNOWN_KEY = auto()
    WRONG_TYPE = auto()
    NOT_A_CHOICE = auto()  # `detail` lists the choices
    BAD_CHARACTERS = auto()
    TOO_LONG = auto()  # more than `limit` characters
    TOO_MANY = auto()  # more than `limit` items
    KEY_TOO_LONG = auto()
    RESERVED = auto()  # `detail` is a key that Quartel uses itself
    RESERVED_NAME = auto()  # `detail` is a name that formulas already have
    NEEDS_FORMAT_2 = auto()
    CIRCULAR = auto()  # `detail` is the name through which something depends on itself
    PRICE = auto()  # that of the level in `detail` is not from 0 to `limit`
    TOO_SHORT = auto()
    TOO_HIGH = auto()
    TOO_LOW = auto()
    BACKWARDS = auto()  # the lowest is above the highest
    OUT_OF_RANGE = auto()  # of the levels or difficulties that the game gives
    REPEATED = auto()  # `detail` is the name or key
    UNKNOWN = auto()  # `detail` is a skill, outcome or meaning that the game does not have
    COSTS = auto()  # there must be `limit`: one for each level above the lowest
    OVER_BUDGET = auto()
    FORMULA = auto()  # see `formula`
    NOT_A_NUMBER = auto()  # a formula that repeats, or tests its total
    LAST_HAS_WHEN = auto()
    NEVER_DECIDED = auto()  # every throw ends in `again`
    TOO_MUCH_WORK = auto()
    LOW_CONTRAST = auto()  # `detail` names a text's colour and its ground's


class GameError(Exception):
    """A fault in a game. `key` is a path such as `tests.goal.outcomes.2.when`, counting from 1."""

    def __init__(
        self,
        cause: Cause,
        key: str = "",
        *,
        line: int | None = None,
        limit: int | None = None,
        detail: str = "",
        formula: FormulaError | None = None,
    ) -> None:
        super().__init__(f"{cause.name} at {key or line}: {formula or detail or limit}")
        self.cause = cause
        self.key = key
        self.line = line
        self.limit = limit
        self.detail = detail
        self.formula = formula
