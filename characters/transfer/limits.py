"""How much a file may hold. docs/sheet-files.md gives the same figures."""

from django.utils.translation import gettext_lazy as _

from campaigns.models import NAME_LIMIT
from characters.transfer.vocabulary import Label

FILE_BYTES = 2_000_000
CHARACTERS = 300_000
ROWS = 5_000
COLUMNS = 100
WORKSHEETS = 60
SHEETS = 50
UNZIPPED_BYTES = 20_000_000
WORKBOOK_SECONDS = 10
ERRORS = 20
WARNINGS = 100
SPECIALTIES = 20
LOOKS_LIKE_A_LEVEL = 20

TEXTS = {
    Label.NAME: NAME_LIMIT,
    Label.RANK: 60,
    Label.NATIONALITY: 60,
    Label.BACKSTORY: 20_000,
    Label.EQUIPMENT: 2_000,
    Label.NOTES: 5_000,
    Label.JUSTIFICATION: 500,
    Label.CITATION: 1_000,
    Label.SPECIALTIES: 60,
}
NUMBERS = {Label.HIT_POINTS: range(1, 1000), Label.MOVEMENT: range(1000), Label.UNSPENT: range(1000)}
ONE_LINE = (Label.NAME, Label.RANK, Label.NATIONALITY, Label.SPECIALTIES)
NAMES = {
    Label.NAME: _("Name"),
    Label.RANK: _("Rank"),
    Label.NATIONALITY: _("Nationality"),
    Label.BACKSTORY: _("Backstory"),
    Label.EQUIPMENT: _("Equipment"),
    Label.NOTES: _("Private notes"),
    Label.HIT_POINTS: _("Hit points"),
    Label.MOVEMENT: _("Movement"),
    Label.UNSPENT: _("Banked points"),
    Label.JUSTIFICATION: _("Justification"),
    Label.CITATION: _("Cited passage"),
    Label.SPECIALTIES: _("Specialties"),
}
