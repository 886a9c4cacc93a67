"""The dice language of free rolls, damage and game files.

`parse` reads a `Formula` and `str` prints it. `roll` throws it, `describe` says what it would
throw, and `distribution` gives its exact odds. Each raises `FormulaError` before any die falls.
`parse_typed` is for dice typed at the table.
"""

from campaigns.games.formulas.describing import Description, Pool, describe
from campaigns.games.formulas.faults import Fault, FormulaError
from campaigns.games.formulas.odds import chance_to_pass, distribution
from campaigns.games.formulas.parsing import fold_name, parse
from campaigns.games.formulas.rolling import Die, Result, Thrown, WrongFaces, roll, roll_entered
from campaigns.games.formulas.tree import Formula
from campaigns.games.formulas.typed import parse_typed

__all__ = [
    "Description",
    "Die",
    "Fault",
    "Formula",
    "FormulaError",
    "Pool",
    "Result",
    "Thrown",
    "WrongFaces",
    "chance_to_pass",
    "describe",
    "distribution",
    "fold_name",
    "parse",
    "parse_typed",
    "roll",
    "roll_entered",
]
