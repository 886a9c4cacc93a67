// Offers the names that a field of the game's form can take, as the GM types.

const MOST_OFFERED = 12;
const list = Object.assign(document.createElement("div"), { className: "offers" });

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Reads the names from the form, so that each is on offer as soon as it is typed there.
function namesOf(kind, form) {
  const typedIn = (selector) =>
    [...form.querySelectorAll(`${selector}:enabled`)].map((field) => field.value.trim());
  if (kind === "settings")
    return typedIn('[name$=".sets"]').flatMap((text) => text.match(/\p{L}[\p{L} ]*\p{L}/gu) ?? []);
  const builtIn = JSON.parse(document.getElementById("on-offer").textContent)[kind] ?? [];
  return [...typedIn(`[data-gives="${kind}"]`), ...builtIn];
}

// Returns the names that match the last word before the caret, or the last few.
function offersFor(field) {
  const kinds = field.dataset.offers.split(" ").filter((kind) => kind !== "dice" || !field.value);
  const names = [...new Set(kinds.flatMap((kind) => namesOf(kind, field.form)))].filter(Boolean);
  if (!field.value) return { start: 0, names };
  const before = field.value.slice(0, field.selectionStart);
  for (const { index } of before.matchAll(/[\p{L}\d.]+/gu)) {
    const typed = folded(before.slice(index));
    const fitting = names.filter((name) => folded(name).startsWith(typed));
    if (fitting.some((name) => folded(name) === typed)) break;
    if (fitting.length) return { start: index, names: fitting };
  }
  return { start: 0, names: [] };
}

function offer(field) {
  if (!field.dataset?.offers) return;
  const { start, names } = offersFor(field);
  if (!names.length) return list.remove();
  const buttons = names.slice(0, MOST_OFFERED).map((name) => {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", tabIndex: -1, textContent: name });
    button.addEventListener("click", (event) => {
      event.preventDefault();
      field.setRangeText(name, start, field.selectionStart, "end");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return button;
  });
  list.replaceChildren(...buttons);
  field.after(list);
}

export function takeFirstOffer() {
  if (!list.isConnected) return false;
  list.firstElementChild.click();
  return true;
}

// A tap on a name must leave the caret in its field.
list.addEventListener("mousedown", (event) => event.preventDefault());
document.addEventListener("input", ({ target }) => offer(target));
document.addEventListener("focusin", ({ target }) => target.value === "" && offer(target));
document.addEventListener("focusout", () => list.remove());
document.addEventListener("keydown", ({ key }) => key === "Escape" && list.remove());
