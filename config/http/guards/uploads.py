"""Gives pictures that are being sent threads of their own, so that none holds up a roll."""

import re

from campaigns.live.layer import Application, Message, Receive, Send

_UPLOAD = re.compile(r"/(?:c|api/v1/campaigns)/[^/]+/(?:pictures|missions/import)/?")


class UploadsApart:
    def __init__(self, views: Application, uploads: Application) -> None:
        self._views, self._uploads = views, uploads

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        application = self._uploads if _UPLOAD.fullmatch(scope["path"]) else self._views
        await application(scope, receive, send)
