"""What axe-core and a ruler find on the open page, or in its open dialog."""

from axe_playwright_python.sync_playwright import Axe

SMALL_PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1366, "height": 768}

_UNFOLD = "document.querySelectorAll('details.fold').forEach(fold => fold.open = true)"
_OVERFLOW = """[document.documentElement, ...document.querySelectorAll('dialog[open]')]
    .some(box => box.scrollWidth > box.clientWidth)"""
_VIOLATIONS = """async () => {
    const scope = document.querySelector('dialog[open]') ?? document;
    const { violations } = await axe.run(scope, { resultTypes: ['violations'] });
    return violations.map(({ id, nodes }) => `${id} at ${nodes.map(node => node.target)}`);
}"""


def faults_of(page):
    """Looks twice: light on a small phone, and dark on a laptop."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    page.evaluate(_UNFOLD)
    faults, size_before = [], page.viewport_size
    for scheme, size in (("light", SMALL_PHONE), ("dark", LAPTOP)):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        faults += [f"{scheme}: {violation}" for violation in page.evaluate(_VIOLATIONS)]
        if page.evaluate(_OVERFLOW):
            faults.append(f"scrolls sideways at {size['width']} px")
    page.set_viewport_size(size_before)
    return faults
