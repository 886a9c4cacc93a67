// Keeps the editor's draft in this browser until it is saved or cancelled. The draft holds the page
// that it began from too, so that saving it merges with what others wrote meanwhile.

import { drafts } from "../../rolls/drafts.js";

const KEPT = ["title", "section", "text", "base_title", "base_section", "base_text"];
const editor = () => document.getElementById("editor"); // a clash replaces it
const key = editor().dataset.draft;

function keep() {
  const fields = editor().elements;
  drafts.write(
    key,
    KEPT.filter((name) => fields[name]).map((name) => [name, fields[name].value]),
  );
}

for (const [name, value] of drafts.read(key) ?? []) editor().elements[name].value = value;
document.addEventListener("input", ({ target }) => target.form === editor() && keep());
document.addEventListener("htmx:afterSwap", ({ target }) => target === editor() && keep());
document.addEventListener(
  "click",
  ({ target }) => target.closest("[data-cancel]") && drafts.forget(key),
);
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target === editor() && detail.xhr.status === 204) drafts.forget(key);
});
