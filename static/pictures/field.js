// {% picture_field %}: sends each chosen, pasted or dropped file at once, apart from its form,
// so that a refusal costs nothing that was typed.

import { csrfToken } from "../site/forms.js";

const { unreachable, signedOut } = document.body.dataset;
const uploads = new WeakMap(); // by list item
const waiting = new WeakMap(); // by form: the button pressed while pictures were on their way
// A file dropped beside the form counts too, or the browser would leave the page for it.
const fieldAt = (node) =>
  node.closest?.("form")?.querySelector(".picture-field") ??
  [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(".picture-field")].find(
    (each) => each.parentElement.offsetParent,
  );
const isBusy = (field) => field.querySelector("li progress:not([hidden])");
const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

function say(field, className, role, text) {
  const note = Object.assign(document.createElement("p"), { className, textContent: text });
  note.setAttribute("role", role);
  field.append(note);
  note.scrollIntoView({ block: "nearest" });
}

function stopWaiting(field) {
  waiting.delete(field.closest("form"));
  field.querySelector(".notice")?.remove();
}

function complain(field, text) {
  stopWaiting(field);
  say(field, "problems", "alert", text);
}

function remove(item) {
  uploads.get(item)?.abort();
  item.remove();
}

function addItem(field) {
  const item = field.querySelector("template").content.firstElementChild.cloneNode(true);
  field.querySelector("ul").append(item);
  return item;
}

function fill(item, { id, url, description }) {
  const text = item.querySelector("label input");
  item.querySelector("img").src = `${url}?size=square`;
  item.querySelector("[name=pictures]").value = id;
  item.querySelector("progress").hidden = true;
  text.name = `description-${id}`;
  text.value ||= description;
}

function reasonOf({ status, responseURL, responseText }) {
  if (!status) return unreachable;
  if (new URL(responseURL).pathname === "/sign-in/") return signedOut;
  const answer = new DOMParser().parseFromString(responseText, "text/html");
  return answer.querySelector(".problems")?.textContent.trim() ?? unreachable;
}

function send(field, file) {
  const [item, request, form] = [addItem(field), new XMLHttpRequest(), field.closest("form")];
  const bar = Object.assign(item.querySelector("progress"), { hidden: false });
  uploads.set(item, request);
  request.upload.onprogress = ({ loaded, total }) => {
    if (loaded < total) bar.value = loaded / total;
    else bar.removeAttribute("value");
  };
  request.onload = request.onerror = () => {
    if (request.status !== 201) {
      item.remove();
      return complain(field, `${file.name}: ${reasonOf(request)}`);
    }
    fill(item, JSON.parse(request.responseText));
    // In a field for one picture, the old one stays until the new one is accepted.
    while (field.dataset.most === "1" && item.previousElementSibling)
      remove(item.previousElementSibling);
    changed(field);
    if (isBusy(field) || !waiting.has(form)) return;
    const button = waiting.get(form);
    stopWaiting(field);
    if (!form.closest("dialog:not([open])")) button?.click();
  };
  request.open("POST", field.dataset.upload);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.setRequestHeader("HX-Request", "true");
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.send(file);
}

function take(field, files) {
  const { most, bytes, tooMany, tooLarge } = field.dataset;
  field.querySelectorAll(".problems").forEach((note) => note.remove());
  for (const file of [...files].slice(0, most === "1" ? 1 : undefined)) {
    if (most !== "1" && field.querySelector("ul").children.length >= most)
      return complain(field, tooMany);
    if (file.size > bytes) complain(field, `${file.name}: ${tooLarge}`);
    else send(field, file);
  }
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".picture-field [type=file]")) return;
  take(target.closest(".picture-field"), target.files);
  target.value = "";
});

document.addEventListener("paste", (event) => {
  const [field, { files, types }] = [fieldAt(event.target), event.clipboardData];
  // Text copied from an office program comes with a picture of itself.
  const isText = types.includes("text/plain") && types.includes("text/html");
  if (!field || !files.length || isText) return;
  event.preventDefault();
  take(field, files);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const field = fieldAt(event.target);
    if (!field || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    field.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take(field, event.dataTransfer.files);
  });
}

document.addEventListener("click", ({ target }) => {
  const item = target.closest(".chosen-picture [data-remove]")?.closest("li");
  if (!item) return;
  const field = item.closest(".picture-field");
  remove(item);
  stopWaiting(field);
  field.querySelector("[type=file]").focus();
  changed(field);
});

// A form that is sent too early goes when its pictures have arrived.
document.addEventListener(
  "submit",
  (event) => {
    const [form, field] = [event.target, event.target.querySelector(".picture-field")];
    if (!field || !isBusy(field)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!waiting.has(form)) say(field, "notice", "status", field.dataset.waiting);
    waiting.set(form, event.submitter ?? form.querySelector("[type=submit]"));
  },
  true,
);

document.addEventListener("reset", ({ target }) => {
  target.querySelectorAll(".chosen-picture, .picture-field .problems").forEach(remove);
});

// Gives the pictures that have arrived, as a draft keeps them.
export const picturesIn = (form) =>
  [...form.querySelectorAll(".chosen-picture")]
    .filter((item) => item.querySelector("[name=pictures]").value)
    .map((item) => ({
      id: item.querySelector("[name=pictures]").value,
      url: item.querySelector("img").getAttribute("src").split("?")[0],
      description: item.querySelector("label input").value,
    }));

// Adds a draft's picture, which has an id, a url and a description.
export const addPicture = (form, picture) => fill(addItem(fieldAt(form)), picture);
