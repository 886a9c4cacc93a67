import re

from django.conf import settings

from tests.routes import all_routes


def test_every_route_that_a_template_names_exists():
    """`{% url … as name %}` keeps quiet about one that does not."""
    sources = (
        path.read_text("utf-8") for path in (settings.BASE_DIR / "templates").rglob("*.html")
    )
    named = {name for text in sources for name in re.findall(r"\{% url ['\"]([\w:-]+)", text)}

    assert "table:table" in named
    assert named - {route.name for route in all_routes()} == set()
