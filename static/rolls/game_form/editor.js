// The game's form: rows that come, go and move, and the odds and sample that follow the typing.

import { download, problemIn } from "../../site/downloads.js";
import { takeFirstOffer } from "./names.js";

const PAUSE_MS = 400;
const currentForm = () => document.getElementById("game-form");
let timer;
let latest = 0;
let added = 0;
let isUnsaved = false;

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const send = (url, form) =>
  fetch(url, {
    method: "POST",
    body: packed(new FormData(form)),
    headers: { "HX-Request": "true" },
  });

// Packs the rows into one field, since a large game has more fields than a request may carry.
function packed(fields) {
  const rows = [...fields].filter(([name]) => name.includes("."));
  for (const [name] of rows) fields.delete(name);
  fields.set("rows", JSON.stringify(Object.fromEntries(rows)));
  return fields;
}

// While the GM is in the sample, its fields stay and only its results are replaced.
function showSample(fresh) {
  const sheet = document.getElementById("sample-sheet");
  const [old, now] = [sheet, fresh].map((each) => each.querySelectorAll("[data-follows]"));
  if (!sheet.contains(document.activeElement) || old.length !== now.length)
    return sheet.replaceWith(fresh);
  for (const [place, result] of old.entries()) result.replaceWith(now[place]);
}

async function showOdds() {
  const form = currentForm();
  if (!form) return;
  const turn = ++latest;
  const response = await send(form.dataset.odds, form).catch(() => null);
  const worked = response?.ok && !response.redirected;
  const answer = worked ? parsed(await response.text()) : await problemIn(response);
  if (turn !== latest) return;
  if (worked) showSample(answer.getElementById("sample-sheet"));
  document.getElementById("sample-problem").textContent = worked ? "" : answer;
  for (const box of form.querySelectorAll("[data-odds-of]")) {
    const fresh = worked && answer.querySelector(`[data-odds-of="${box.dataset.oddsOf}"]`);
    if (fresh) {
      box.closest(".test-odds").querySelector("input").placeholder = fresh.dataset.against;
      box.replaceWith(fresh);
    } else if (!worked) {
      // The last odds stay under it, so that nothing moves while a formula is half typed.
      box.querySelector(".notice")?.remove();
      box.append(
        Object.assign(document.createElement("p"), {
          className: "notice warn",
          textContent: answer,
        }),
      );
    }
  }
}

function changed() {
  isUnsaved = true;
  latest++; // An answer that is on its way would put back what was just changed.
  clearTimeout(timer);
  timer = setTimeout(showOdds, PAUSE_MS);
}

function add(button) {
  const list = button.previousElementSibling;
  const { innerHTML } = currentForm().querySelector(`[data-new="${button.dataset.add}"]`);
  // The last outcome takes whatever is left, so a new one goes above it.
  const last = button.dataset.add === "outcome" && list.lastElementChild;
  const html = innerHTML.replaceAll('="ROW', `="${list.dataset.rows}.new${++added}`);
  (last || list).insertAdjacentHTML(last ? "beforebegin" : "beforeend", html);
  (last ? last.previousElementSibling : list.lastElementChild)
    .querySelector("input, textarea")
    .focus();
}

function toggle(button) {
  const fields = button.parentElement.querySelector("fieldset");
  fields.disabled = !fields.disabled;
  button.setAttribute("aria-pressed", fields.disabled);
}

function moveUp(button) {
  const row = button.parentElement;
  if (row.previousElementSibling) row.after(row.previousElementSibling);
  row.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#game-form button[type=button]");
  if (!button) return;
  if ("download" in button.dataset)
    return download(button, () => send(button.dataset.download, button.form));
  if ("add" in button.dataset) add(button);
  if ("remove" in button.dataset) toggle(button);
  if ("up" in button.dataset) moveUp(button);
  changed();
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#game-form")) return;
  if (target.matches(".part-row [data-gives]"))
    target.closest("details").querySelector("[data-title]").textContent = target.value;
  changed();
});

// Enter must not save half a game. It takes a name on offer or, after a skill, starts the next.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#game-form input:not([name=campaign])"))
    return;
  event.preventDefault();
  if (!takeFirstOffer()) event.target.closest(".skill-rows")?.nextElementSibling.click();
});

document.body.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt === currentForm()) packed(detail.formData);
});
// The game is saved by its form, or by the dialog that shows what it does to the sheets.
document.body.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.elt.matches("#game-form, #dialog form") && detail.xhr.status === 204)
    isUnsaved = false;
});
document.body.addEventListener(
  "htmx:afterSettle",
  ({ target }) => target.id === "game-editor" && changed(),
);
window.addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
showOdds();
