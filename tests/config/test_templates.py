from django.conf import settings
from django.template.loader import get_template


def test_every_template_compiles():
    folder = settings.BASE_DIR / "templates"
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*.html")]
    assert "base.html" in names
    assert [get_template(name).template.name for name in names] == names
