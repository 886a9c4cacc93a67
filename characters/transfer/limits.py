"""How much a file may hold. docs/limits.md gives the same figures."""

from django.utils.translation import gettext_lazy as _

from campaigns.models import NAME_LIMIT
from characters.sheets import checking
from characters.transfer.vocabulary import Label

FILE_BYTES = 2_000_000
CHARACTERS = 300_000
ROWS = 5_000
COLUMNS = 100
WORKSHEETS = 60
SHEETS = 50
UNZIPPED_BYTES = 20_000_000
WORKBOOK_SECONDS = 10
READING_SECONDS = 3  # of processor time
ERRORS = 20
WARNINGS = 100
SPECIALTIES = 20

TEXTS = {
    Label.NAME: NAME_LIMIT,
    Label.RANK: NAME_LIMIT,
    Label.NATIONALITY: NAME_LIMIT,
    Label.BACKSTORY: checking.BACKSTORY_LIMIT,
    Label.EQUIPMENT: checking.KIT_LIMIT,
    Label.NOTES: checking.KIT_LIMIT,
    Label.JUSTIFICATION: checking.REASON_LIMIT,
    Label.CITATION: checking.REASON_LIMIT,
    Label.SPECIALTIES: checking.SPECIALTY_LIMIT,
}
NUMBERS = {
    Label.HIT_POINTS: checking.HIT_POINTS,
    Label.MOVEMENT: checking.MOVEMENT,
    Label.UNSPENT: checking.BANKED_POINTS,
}
ONE_LINE = (Label.NAME, Label.RANK, Label.NATIONALITY, Label.SPECIALTIES)
NAMES = {
    Label.NAME: _("Name"),
    Label.RANK: _("Rank"),
    Label.NATIONALITY: _("Nationality"),
    Label.BACKSTORY: _("Backstory"),
    Label.EQUIPMENT: _("Equipment"),
    Label.NOTES: _("Private notes"),
    Label.HIT_POINTS: _("Hit points"),
    Label.MOVEMENT: _("Base movement"),
    Label.UNSPENT: _("Banked points"),
    Label.JUSTIFICATION: _("Justification"),
    Label.CITATION: _("Cited passage"),
    Label.SPECIALTIES: _("Specialties"),
}
