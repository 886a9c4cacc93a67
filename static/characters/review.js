// Keeps the GM's half-typed review on this device. Its form leaves the page whenever the player
// takes the sheet back, and comes again empty.

const { key } = document.getElementById("review-script").dataset;
const form = () => document.getElementById("review");
let kept = {};

// Storage can be full or switched off. The text then lasts as long as the page.
function inStorage(use) {
  try {
    use(localStorage);
  } catch {}
}

function restore() {
  for (const [name, text] of Object.entries(kept)) {
    const field = form()?.elements.namedItem(name);
    if (!field || field.value || !text) continue;
    field.value = text;
    field.closest("details")?.setAttribute("open", "");
  }
  const notice = document.getElementById("review-kept");
  if (notice) notice.hidden = !Object.values(kept).some(Boolean);
}

document.addEventListener("input", ({ target }) => {
  if (!form()?.contains(target)) return;
  kept[target.name] = target.value;
  inStorage((storage) => storage.setItem(key, JSON.stringify(kept)));
});
// The answer's own "done" is lost if a live update takes the form away first.
document.addEventListener("htmx:beforeRequest", ({ target, detail: { xhr } }) => {
  if (target !== form()) return;
  xhr.addEventListener("load", () => {
    if (xhr.status !== 204) return;
    kept = {};
    inStorage((storage) => storage.removeItem(key));
    restore();
  });
});
document.addEventListener("refreshed", restore);
inStorage((storage) => (kept = JSON.parse(storage.getItem(key)) ?? {}));
restore();
