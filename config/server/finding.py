from dataclasses import dataclass, replace
from typing import Any, Self


@dataclass(frozen=True)
class Finding:
    """One line of the owner's page. With no tone, it is a plain fact that asks for nothing."""

    key: str
    subject: str
    tone: str = ""
    text: str = ""
    advice: str = ""
    detail: str = ""  # an address, a folder, a command or an error, which is not translated
    link: str = ""  # where the remedy says to go
    has_guide: bool = False  # whether it links to the page on playing over the internet

    @property
    def is_wrong(self) -> bool:
        return self.tone == "bad"

    def plain(self, text: str, advice: str = "", **more: Any) -> Self:
        return replace(self, text=text, advice=advice, **more)

    def well(self, text: str, advice: str = "", **more: Any) -> Self:
        return self.plain(text, advice, tone="good", **more)

    def wrong(self, text: str, remedy: str, **more: Any) -> Self:
        return self.plain(text, remedy, tone="bad", **more)
