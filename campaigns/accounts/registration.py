"""Making accounts. One needs a name and a password, and nothing else."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from campaigns.accounts.models import USERNAME_LIMIT, User, handle_of
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.lib.refusals import Forbidden, Invalid, Problem
from campaigns.lib.text import clean_line, clean_text

PASSWORD_LIMIT = 200
SIGN_UPS = Throttle("sign-ups from an address", 20, HOUR)


class NameTaken(Invalid):
    def __init__(self) -> None:
        super().__init__(
            _("Someone here already has this name. Add a surname or a nickname."), "username"
        )


def account_named(username: str) -> User | None:
    return User.objects.filter(handle=handle_of(clean_username(username))).first()


def clean_username(username: str) -> str:
    return clean_line(
        username, field="username", label=_("Name"), limit=USERNAME_LIMIT, required=True
    )


def clean_password(password: str, field: str = "password") -> str:
    """Normalises a password, since phones differ in how they send accents and may add a space."""
    return clean_text(
        password, field=field, label=_("Password"), limit=PASSWORD_LIMIT, required=True
    )


def choose_password(user: User, password: str) -> None:
    password = clean_password(password)
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid.listing([Problem("password", text) for text in error.messages]) from error
    user.set_password(password)


def draft_account(*, username: str, password: str) -> User:
    """Builds an unsaved account, since hashing is slow and must not hold the database's lock."""
    user = User(username=clean_username(username))
    if not any(char.isalnum() for char in user.username):
        raise Invalid(_("A name needs at least one letter or digit."), "username")
    if account_named(user.username):
        raise NameTaken
    choose_password(user, password)
    return user


def enrol(draft: User) -> User:
    try:
        with transaction.atomic():
            draft.save(force_insert=True)
    except IntegrityError as error:
        raise NameTaken from error
    return draft


def create_account(*, username: str, password: str) -> User:
    return enrol(draft_account(username=username, password=password))


def has_owner() -> bool:
    return User.objects.filter(is_owner=True).exists()


def strangers_may_sign_up() -> bool:
    return User.objects.filter(is_owner=True, admits_strangers=True).exists()


def require_open_sign_up() -> None:
    if not strangers_may_sign_up():
        raise Forbidden(_("This server is by invitation. Ask your GM for a link."))


def sign_up(*, username: str, password: str, address: str) -> User:
    require_open_sign_up()
    SIGN_UPS.require_unspent(address)
    draft = draft_account(username=username, password=password)
    with transaction.atomic():
        SIGN_UPS.spend(address)
        return enrol(draft)


def require_owner(user: User) -> None:
    if not user.is_owner:
        raise Forbidden(_("Only the owner of this server can do this."))


def admit_strangers(*, user: User, allowed: bool) -> None:
    require_owner(user)
    user.admits_strangers = allowed
    user.save(update_fields=["admits_strangers"])
