// Keeps what is typed in this browser until it is sent. A textarea opts in with `data-draft`.

// Storage may be full or forbidden. The text is then still in its field.
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
const KEY = "Idempotency-Key";
export const drafts = {
  read: (name) => attempt(() => JSON.parse(localStorage.getItem(`draft ${name}`))),
  write: (name, value) =>
    attempt(() => localStorage.setItem(`draft ${name}`, JSON.stringify(value))),
  forget: (name) =>
    attempt(() =>
      [name, `${name} sent`].forEach((each) => localStorage.removeItem(`draft ${each}`)),
    ),
  // A draft that is sent again unchanged keeps its key, even after a reload, so it takes effect once.
  keepKey(name, contents, headers) {
    const sent = drafts.read(`${name} sent`);
    if (sent?.contents === contents) headers[KEY] = sent.key;
    else drafts.write(`${name} sent`, { contents, key: headers[KEY] });
  },
};
const fieldOf = (element) => element.closest("form")?.querySelector("textarea[data-draft]");
const olderName = (field) => `${field.dataset.draft} older`;

// A draft that began from another text than the saved one is set aside, and offered under the field.
function restore(field) {
  const name = field.dataset.draft;
  const draft = drafts.read(name);
  if (draft === null || field.value !== field.defaultValue) return;
  const { text = draft, base = "" } = draft;
  if (base === field.defaultValue) {
    field.value = text;
    return;
  }
  const older = [drafts.read(olderName(field)), text.trim() !== field.value && text];
  drafts.write(olderName(field), older.filter(Boolean).join("\n\n"));
  drafts.forget(name);
}

function offerOlder(field) {
  const [offer, text] = [
    field.form.querySelector("[data-older-draft]"),
    drafts.read(olderName(field)),
  ];
  offer.hidden = !text;
  offer.querySelector(".lines").textContent = text;
}

function restoreAll() {
  for (const field of document.querySelectorAll("textarea[data-draft]")) {
    restore(field);
    offerOlder(field);
    markUnsaved(field);
  }
}

// A restored draft would otherwise pass for the saved text.
function markUnsaved(field) {
  const mark = field.form.querySelector("[data-unsaved]");
  if (mark) mark.hidden = field.value === field.defaultValue;
}

function keep(field) {
  markUnsaved(field);
  if (field.value === field.defaultValue) drafts.forget(field.dataset.draft);
  else drafts.write(field.dataset.draft, { text: field.value, base: field.defaultValue });
}

document.addEventListener(
  "input",
  ({ target }) => target.matches("textarea[data-draft]") && keep(target),
);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-older-draft] button");
  if (!button) return;
  const field = fieldOf(button);
  if (button.value === "add")
    field.value = `${field.value}\n\n${drafts.read(olderName(field)) ?? ""}`.trim();
  keep(field);
  drafts.forget(olderName(field));
  offerOlder(field);
  field.focus();
});
document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  const field = target.matches("form") && fieldOf(target);
  if (field)
    drafts.keepKey(field.dataset.draft, `${new URLSearchParams(detail.formData)}`, detail.headers);
});
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  const field = detail.xhr.status === 204 && fieldOf(target);
  if (field) drafts.forget(field.dataset.draft);
});
document.addEventListener("htmx:afterSwap", restoreAll);
restoreAll();
