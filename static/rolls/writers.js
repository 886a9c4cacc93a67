// Shows who is writing, and tells the server when this reader is. The server picks who may know.

import { csrfToken } from "../site/forms.js";

const TELL_EVERY_MS = 10_000;
const SHOWN_MS = 14_000;
const line = document.getElementById("writers");
const form = document.getElementById("write");
const { scene, seat } = document.getElementById("log").dataset;
const writers = new Map(); // a seat's id → its name and its timer
let toldAt = 0;

function show() {
  const names = [...writers.values()].map(({ name }) => name);
  const listed = new Intl.ListFormat(document.documentElement.lang).format(names);
  const sentence = names.length > 1 ? line.dataset.many : line.dataset.one;
  line.textContent = names.length ? sentence.replace("{names}", () => listed) : "";
}

function forget(id) {
  clearTimeout(writers.get(id)?.timer);
  writers.delete(id);
  show();
}

export function showWriter(writer) {
  if (writer.seat === seat || (scene && writer.scene !== scene)) return;
  clearTimeout(writers.get(writer.seat)?.timer);
  writers.set(writer.seat, { name: writer.name, timer: setTimeout(forget, SHOWN_MS, writer.seat) });
  show();
}

document.addEventListener("entry", ({ detail }) => {
  for (const id of writers.keys()) if (detail.includes(`data-author="${id}"`)) forget(id);
});

// A text that starts with a slash may turn out to be "/w gm", so nobody hears of it.
export function tellOfTyping(text) {
  if (!/^\s*[^\s/]/.test(text)) return;
  if (Date.now() - toldAt < TELL_EVERY_MS) return;
  toldAt = Date.now();
  const body = new URLSearchParams(new FormData(form));
  body.delete("text");
  const headers = { "X-CSRFToken": csrfToken() };
  fetch(line.dataset.tell, { method: "POST", headers, body }).catch(() => null);
}

document.addEventListener("posted", () => (toldAt = 0));
