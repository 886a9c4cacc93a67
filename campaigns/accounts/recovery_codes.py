"""A code, saved beforehand, with which its owner chooses a new password without anyone's help."""

from django.utils.translation import gettext as _

from campaigns.accounts.links import DEAD_LINKS
from campaigns.accounts.models import User, digest_of
from campaigns.accounts.passwords import confirm_password, legible_secret, store_recovered_password
from campaigns.accounts.registration import account_named, choose_password
from campaigns.accounts.sessions import holding
from campaigns.lib.refusals import Invalid


class WrongCode(Invalid):
    def __init__(self) -> None:
        super().__init__(_("The name or the code is wrong, or the code was already used."))


def make_code(*, user: User, password: str) -> str:
    """Makes a recovery code. It needs the password, so a found phone cannot take the account."""
    confirm_password(user, password)
    code = legible_secret(groups=5)
    user.recovery_digest = _digest(code)
    user.save(update_fields=["recovery_digest"])
    return code


def recover(*, username: str, code: str, password: str, address: str) -> User:
    user, fitting = account_named(username), User.objects.filter(recovery_digest=_digest(code))
    if not (user and fitting.filter(id=user.id).exists()):
        DEAD_LINKS.spend(address)
        raise WrongCode
    choose_password(user, password)
    with holding(user):
        if not fitting.filter(id=user.id).exists():  # It was used while this one waited.
            raise WrongCode
        store_recovered_password(user)
    return user


def _digest(code: str) -> str:
    """Hashes a code, ignoring case, spaces and dashes, since it may be copied from paper."""
    return digest_of("".join(filter(str.isalnum, code.lower())))
