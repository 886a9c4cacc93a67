// Keeps the editor's draft in this browser until it is saved or cancelled. The draft holds the page
// that it began from too, so that saving it merges with what others wrote meanwhile.

import { addPicture, picturesIn } from "../../pictures/field.js";
import { drafts } from "../../rolls/drafts.js";

const KEPT = ["title", "section", "text", "base_title", "base_section", "base_text"];
const editor = () => document.getElementById("editor"); // a clash replaces it
const key = editor().dataset.draft;

function keep() {
  const fields = editor().elements;
  drafts.write(key, [
    ...KEPT.filter((name) => fields[name]).map((name) => [name, fields[name].value]),
    ["pictures", picturesIn(editor())],
    ["base_pictures", new FormData(editor()).getAll("base_pictures")],
  ]);
}

// Only this writer's changes are made again, since others may have changed the page's pictures.
function restorePictures(chosen = [], base = []) {
  const itemOf = (id) => editor().querySelector(`[name=pictures][value="${id}"]`)?.closest("li");
  for (const id of base) if (!chosen.some((each) => each.id === id)) itemOf(id)?.remove();
  for (const picture of chosen) {
    const item = itemOf(picture.id);
    if (item) item.querySelector("label input").value = picture.description;
    else if (!base.includes(picture.id)) addPicture(editor(), picture);
  }
}

const draft = Object.fromEntries(drafts.read(key) ?? []);
for (const name of KEPT) if (name in draft) editor().elements[name].value = draft[name];
restorePictures(draft.pictures, draft.base_pictures);
document.addEventListener("input", ({ target }) => editor().contains(target) && keep());
document.addEventListener("htmx:afterSwap", ({ target }) => target === editor() && keep());
document.addEventListener(
  "click",
  ({ target }) => target.closest("[data-cancel]") && drafts.forget(key),
);
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target === editor() && detail.xhr.status === 204) drafts.forget(key);
});
