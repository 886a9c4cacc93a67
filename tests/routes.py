"""Every route of the site, read from the URL configuration, so that a new one escapes no test."""

import re
from dataclasses import dataclass

from django.urls import get_resolver

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str

    @property
    def parameters(self):
        return _PARAMETER.findall(self.pattern)

    @property
    def is_api(self):
        return self.pattern.startswith("/api/")

    def path(self, **values):
        return _PARAMETER.sub(lambda match: str(values[match[1]]), self.pattern)


def all_routes(patterns=None, prefix="/", namespace=""):
    routes = []
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            routes += all_routes(each.url_patterns, pattern, each.namespace or namespace)
        else:
            routes.append(Route(f"{namespace}:{each.name}".lstrip(":"), pattern))
    return routes


def body_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return content.decode(errors="replace")
