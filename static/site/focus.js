// When the focused control goes away (an answered request, a closed menu, a dialog's opener), the
// focus stays nearby instead of falling to the top of the page.

const dialog = document.getElementById("dialog");
let trail = []; // the last control focused outside a dialog, then the regions around it

const regionAround = (element) => element.parentElement?.closest("[id], .menu");
const isShown = (element) =>
  element?.isConnected && (element.checkVisibility?.() ?? element.offsetParent);

document.addEventListener("focusin", ({ target }) => {
  if (target.closest("dialog")) return;
  trail = [target];
  for (let region = regionAround(target); region; region = regionAround(region)) trail.push(region);
});

function heirOf(region) {
  if (region.matches(".menu")) return region.querySelector("summary");
  return isShown(region) ? region : region.nextElementSibling;
}

function settleOn(element) {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}

export function keepFocus() {
  const [control, ...regions] = trail;
  if (!control || isShown(control) || document.querySelector("dialog[open]")) return;
  const heir = regions.map(heirOf).find(isShown);
  if (heir) settleOn(heir);
}

for (const name of ["close", "toggle"]) document.addEventListener(name, keepFocus, true);

// One dialog leads to another.
document.body.addEventListener("htmx:afterSettle", () => {
  if (dialog.open && !dialog.contains(document.activeElement))
    dialog.querySelector("button").focus();
});
