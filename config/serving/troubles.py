"""What can keep a tunnel shut, each with its remedy, for the terminal and the owner's page."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

_REMEDIES = {
    "cloudflare unconnected": _(
        "The tunnel has not connected yet, and cloudflared keeps trying. If this "
        "lasts, the network may block port 7844: try another network."
    ),
    "cloudflare lost": _(
        "The tunnel was lost, so its address no longer opens. For a new one, stop Quartel and "
        "start it again."
    ),
    "tailscale missing": _(
        "A lasting address needs the free program Tailscale, which is not on this computer. "
        "Install it and sign in to it:"
    ),
    "tailscale stopped": _(
        "Tailscale is not running. Open the Tailscale app, or on Linux run this:"
    ),
    "tailscale off": _(
        "Tailscale is switched off. Choose Connect in the Tailscale app, or on Linux run this:"
    ),
    "tailscale signed out": _(
        "Tailscale is signed out. Choose Log in in the Tailscale app, or on Linux run this:"
    ),
    "tailscale unapproved": _(
        "This computer waits to be approved in your Tailscale account. Approve it here:"
    ),
    "tailscale offline": _(
        "Tailscale has not connected yet. If this lasts, check the internet connection."
    ),
    "tailscale no https": _(
        "Your Tailscale account has HTTPS off. Turn on MagicDNS and HTTPS Certificates here:"
    ),
    "tailscale no funnel": _(
        "Your Tailscale account does not yet let this computer use Funnel, which opens Quartel "
        "to the internet. Allow it here:"
    ),
    "tailscale not operator": _(
        "Tailscale does not take orders from this user of the computer. Run this once:"
    ),
    "tailscale shielded": _(
        "Tailscale is set to refuse visitors. Choose Allow incoming connections in the Tailscale "
        "app, or on Linux run this:"
    ),
    "tailscale port taken": _(
        "Something else on this computer holds the Tailscale port that Quartel needs, and Quartel "
        "leaves it alone. Stop it, or move it to another port. This shows what it is:"
    ),
    "tailscale failed": _("Tailscale could not open the address. Update it, if this lasts."),
}


@dataclass(frozen=True)
class Trouble:
    cause: str
    link: str = ""  # to open, as the remedy says
    command: str = ""  # to type, as the remedy says
    quote: str = ""  # what the tunnel's program printed

    @property
    def remedy(self) -> str:
        return str(_REMEDIES[self.cause])

    def __str__(self) -> str:
        details = filter(None, [self.link, self.command, *self.quote.splitlines()])
        return "\n    ".join([self.remedy, *details])
