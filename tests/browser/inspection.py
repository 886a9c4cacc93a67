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

_SMALL_FIELDS = """() => [...(document.querySelector('dialog[open]') ?? document)
    .querySelectorAll('select, textarea, input:not([type=checkbox], [type=radio], [type=file])')]
    .filter(each => each.offsetWidth && parseFloat(getComputedStyle(each).fontSize) < 16)
    .map(each => `${each.name} is under 16 px, so iOS zooms`)"""
_STICKING_OUT = """() => {
    const edge = document.documentElement.clientWidth + 1;
    const isOut = each => each.getBoundingClientRect().right > edge;
    const found = [...document.body.querySelectorAll('*')]
        .filter(each => isOut(each) && !isOut(each.parentElement));
    return [...new Set(found.map(each => [each.localName, ...each.classList].join('.')))];
}"""


def phone_faults_of(page):
    """Finds fields that make iOS zoom, and what the browser's largest text pushes off the page."""
    if page.locator(".page.table").count():  # The table has tests of its own.
        return []
    faults = page.evaluate(_SMALL_FIELDS)
    browser = page.context.new_cdp_session(page)
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    assert page.evaluate("getComputedStyle(document.documentElement).fontSize") == "32px"
    if page.evaluate(_OVERFLOW):
        faults.append(f"scrolls sideways with large text: {page.evaluate(_STICKING_OUT)}")
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 16}})
    browser.detach()
    return faults


def faults_of(page):
    """Looks twice: light on a small phone, also with text twice the size, and dark on a laptop."""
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
        if size is SMALL_PHONE:
            faults += phone_faults_of(page)
    page.set_viewport_size(size_before)
    return faults
