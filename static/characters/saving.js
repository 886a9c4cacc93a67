// Saves the builder as one types. What the server does not have yet is also kept on this device,
// and a save by someone else is merged field by field, so no text is lost either way.

import { toast } from "../site/forms.js";
import { form, write } from "./levels.js";
import "./passages.js";
import { leadToTheFirstProblem, noteOf, settleNotesOf, showProblems } from "./problems.js";

const PAUSE_MS = 700;
const RETRY_MS = 3000;
const TIMEOUT_MS = 20_000;
const KEEPALIVE_BYTES = 60_000;
const [state, conflict, clashes] = ["save-state", "conflict", "clashes"].map((id) =>
  document.getElementById(id),
);

let base = JSON.parse(document.getElementById("stored-values").textContent); // what the server has
let unanswered = []; // sent, and perhaps saved
// The next page may be drawn before a save that ends while this one unloads, so the copy outlives that save.
let baseAtUnload;
let timer,
  queue = Promise.resolve(),
  isLeaving = false,
  wasRefused = false;
const names = Object.keys(base);
const contested = new Map(); // field name → what both writers started from

const field = (name) => form.elements.namedItem(name);
const values = () => Object.fromEntries(names.map((name) => [name, field(name).value]));
const tidy = (text = "") => text.normalize("NFC").replace(/\s+/g, " ").trim();
const same = (one, other) => tidy(one) === tidy(other);
const differsFrom = (known) => names.some((name) => field(name).value !== known[name]);
const isDirty = () => differsFrom(base);

function say(key, tone = "") {
  state.textContent = state.dataset[key];
  state.className = tone;
}

// Storage can be full or switched off. The form still has the text, and leaving then warns.
function keepCopy() {
  try {
    const start = baseAtUnload ?? base;
    const copy = {
      base: { ...start, ...Object.fromEntries(contested) },
      mine: values(),
      unanswered: baseAtUnload ? [...unanswered, base] : unanswered,
    };
    if (isDirty() || differsFrom(start))
      localStorage.setItem(form.dataset.copyKey, JSON.stringify(copy));
    else localStorage.removeItem(form.dataset.copyKey);
    return true;
  } catch {
    return false;
  }
}

function keptCopy() {
  try {
    return JSON.parse(localStorage.getItem(form.dataset.copyKey));
  } catch {
    return null;
  }
}

// Merges another save into the form, and returns whether it had changed anything.
function merge(start, mine, theirs) {
  let isShared = false;
  base = theirs;
  for (const name of names.filter((each) => each in mine)) {
    const theyChanged = ![start, mine, ...unanswered].some((known) =>
      same(known[name], theirs[name]),
    );
    const iChanged = !same(mine[name], start[name]);
    const value = theyChanged && !iChanged ? theirs[name] : mine[name];
    if (theyChanged && iChanged) contest(name, start[name], theirs[name]);
    if (field(name).value !== value) write(field(name), value);
    isShared ||= theyChanged;
  }
  unanswered = [];
  keepCopy();
  return isShared;
}

function contest(name, start, theirs) {
  const clash = document.getElementById("clash").content.firstElementChild.cloneNode(true);
  clash.ariaLabel = clash.querySelector(".clash-name").textContent =
    field(name).labels[0].firstChild.textContent;
  clash.querySelector("blockquote").textContent = theirs || "—";
  clash.querySelector('[data-keep="both"]').hidden =
    !field(name).matches("textarea") || name.startsWith("citations.");
  clash.addEventListener("click", ({ target }) => {
    const mine = field(name).value;
    const choice = { mine, theirs, both: joined(start, theirs, mine) }[target.dataset.keep];
    if (choice === undefined) return;
    contested.delete(name);
    clash.remove();
    conflict.hidden = !contested.size;
    write(field(name), choice);
  });
  contested.set(name, start);
  clashes.append(clash);
  conflict.hidden = false;
  // Takes no focus: the next key would be lost.
  conflict.scrollIntoView({ block: "center" });
}

// When both only added to the text, the part that they share is written once.
function joined(start, theirs, mine) {
  const bothAdded = theirs.startsWith(start) && mine.startsWith(start);
  return `${theirs}\n${bothAdded ? mine.slice(start.length).trimStart() : mine}`;
}

async function post(sent, intent) {
  const body = new URLSearchParams({ ...sent, intent, revision: field("revision").value });
  if (intent === "trait")
    for (const name of ["trait_name", "trait_group"]) body.set(name, field(name).value);
  const csrf =
    document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? field("csrfmiddlewaretoken").value;
  const patience = new AbortController(); // iOS 15 has no AbortSignal.timeout
  setTimeout(() => patience.abort(), TIMEOUT_MS);
  const response = await fetch(form.action, {
    method: "POST",
    body,
    headers: { "HX-Request": "true", "X-CSRFToken": csrf },
    keepalive: String(body).length < KEEPALIVE_BYTES,
    signal: patience.signal,
  });
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.headers.get("Content-Type")?.includes("json")) return response.json();
  const to = response.headers.get("HX-Redirect");
  if (to && intent) return { to };
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const message = page.querySelector(".problems")?.textContent ?? document.body.dataset.signedOut;
  return { problems: [{ message }] };
}

async function send(intent) {
  if (isLeaving) return;
  if (contested.size) {
    if (intent) conflict.focus();
    return say("refused", "bad");
  }
  if (!intent && !isDirty() && !unanswered.length && !wasRefused) return say("saved");
  const sent = values();
  unanswered = [sent, ...unanswered].slice(0, 5);
  keepCopy();
  let answer;
  try {
    answer = await post(sent, intent);
  } catch {
    if (intent) toast(document.body.dataset.unreachable, "bad");
    saveIn(RETRY_MS);
    return say("offline", "bad");
  }
  if (answer.to) return leave(sent, answer.to);
  if (answer.stale) return catchUp(answer, intent);
  settle(sent, answer, intent);
}

function leave(sent, to) {
  base = baseAtUnload = sent;
  keepCopy();
  isLeaving = true;
  // A browser does not load an address again when only its fragment differs.
  if (to.split("#")[0] === location.pathname + location.search) location.reload();
  else location.assign(to);
}

function catchUp({ revision, stored }, intent) {
  // The server has other fields, as after an approval. The kept copy carries the text over.
  if (String(Object.keys(stored)) !== String(names)) {
    isLeaving = keepCopy();
    return location.reload();
  }
  field("revision").value = revision;
  const isShared = merge(base, values(), stored);
  if (isShared && !contested.size) toast(state.dataset.merged, "warn");
  return send(isShared ? "" : intent);
}

function settle(sent, answer, intent) {
  const isSaved = Boolean(answer.saved);
  if (isSaved) {
    unanswered = [];
    base = sent;
    field("revision").value = answer.revision;
    for (const [id, html] of Object.entries(answer.redrawn)) {
      const part = document.getElementById(id);
      if (part) part.innerHTML = html;
    }
  }
  keepCopy();
  // What stops the sheet from being sent stays under its field until that is changed.
  if (answer.problems.length || wasRefused) showProblems(answer.problems);
  wasRefused = !isSaved;
  if (intent) leadToTheFirstProblem();
  if (!isSaved) {
    say("refused", "bad");
    if (!form.querySelector(".field-problem")) state.append(`: ${answer.problems[0].message}`);
    if (!intent) noteOf(document.activeElement)?.scrollIntoView({ block: "nearest" });
  } else say(isDirty() ? "saving" : "saved");
}

function save(intent = "") {
  clearTimeout(timer);
  queue = queue.then(() => send(intent));
}

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

form.addEventListener("input", ({ target }) => {
  if (!wasRefused) settleNotesOf(target);
  if (!state.className) say("saving");
  keepCopy();
  saveIn(PAUSE_MS);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.submitter?.value);
});
document.addEventListener("visibilitychange", () => document.hidden && isDirty() && save());
addEventListener("online", () => isDirty() && save());
addEventListener("pageshow", ({ persisted }) => persisted && isLeaving && location.reload());
addEventListener("beforeunload", (event) => {
  baseAtUnload = base;
  if (!isLeaving && isDirty() && !keepCopy()) event.preventDefault();
});

const copy = keptCopy();
if (copy) {
  unanswered = copy.unanswered;
  merge(copy.base, copy.mine, base);
  save();
}
