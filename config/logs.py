import logging

from django.http import HttpRequest


def hide_path(record: logging.LogRecord) -> bool:
    """Logs a failed request's route in place of its path, which may be a one-time link."""
    request = getattr(record, "request", None)
    if isinstance(request, HttpRequest) and isinstance(record.args, tuple):
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        # Django has escaped the path by now.
        path = request.path.encode("unicode_escape").decode()
        record.args = tuple(route if each in (path, request.path) else each for each in record.args)
    return True
