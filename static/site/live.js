// Keeps a page current. The server sends the lines of its content that changed, and each element
// with an id and `data-live` is morphed. Log entries go to whoever listens for `entry` on the document.

import { Idiomorph } from "../vendor/idiomorph/idiomorph.min.js";
import { keepFocus } from "./focus.js";
import { toast } from "./forms.js";

const SILENCE_MS = 50_000; // more than two missed heartbeats
const FIRST_WORD_MS = 1200; // the server speaks at once, unless a proxy holds its reply
const SLOW_MS = 10_000;
const ANSWER_MS = 1000;
const SEAT_CHECK_MS = 5000;
const status = document.getElementById("connection");
const log = document.querySelector("[data-cursor]");
const applied = new Map(); // a live element's id → the HTML that it was last given
let source, watchdog, retry, warning, deferred;
let failures = 0,
  unanswered = 0,
  lines = [],
  digest = "";
let isPolling = false,
  hasStreamed = false,
  isShutOut = false,
  isCleared = false;

// What someone typed, chose or opened is theirs: an update leaves it alone.
const isEdited = (field) =>
  field.matches("[type=checkbox], [type=radio]")
    ? field.checked !== field.defaultChecked
    : field.matches("select")
      ? field.dataset.edited
      : field.type !== "hidden" && field.value !== field.defaultValue;
// A form that restores its own choices after each update must get their new options and labels.
const RESTORED = "[data-restores-choices] :is(select, [type=checkbox], [type=radio])";
const keepWhatIsTheirs = {
  beforeNodeMorphed: (old) =>
    !old.matches?.("input, textarea, select") || old.matches(RESTORED) || !isEdited(old),
  beforeAttributeUpdated: (name, element) =>
    name !== "tabindex" && !(name === "open" && element.matches("details")),
  beforeNodeRemoved: (node) => !node.matches?.("form .problems"),
};
document.addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.dataset.edited = "true";
});

export function morph(old, fresh) {
  Idiomorph.morph(old, fresh, { callbacks: keepWhatIsTheirs });
  // htmx reads an element's attributes once, so it must look again at each one it already knows.
  [old, ...old.querySelectorAll("[hx-get], [hx-post]")].forEach((element) => htmx.process(element));
  keepFocus();
}

function apply(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const old of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(old.id);
    const text = fresh?.outerHTML;
    if (!fresh || text === applied.get(old.id)) continue;
    if (fresh.dataset.reloadOn !== old.dataset.reloadOn) return reload();
    applied.set(old.id, text);
    morph(old, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
}

// Reloads the page, and restores the focus and the caret.
function reload() {
  disconnect();
  const { name, selectionStart } = document.activeElement;
  history.replaceState({ name, selectionStart }, "");
  location.reload();
}
addEventListener("load", () => {
  if (!history.state?.name) return;
  const { name, selectionStart } = history.state;
  const [field] = document.getElementsByName(name);
  history.replaceState(null, "");
  field?.focus({ preventScroll: true });
  if (Number.isInteger(selectionStart)) field?.setSelectionRange?.(selectionStart, selectionStart);
});

// Updates a page with no stream.
async function refresh() {
  if (!document.querySelector("[data-live]")) return;
  const response = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  if (response?.ok) apply(await response.text());
  else toast(document.body.dataset.unreachable, "bad");
}

function show(state, reason = "lost") {
  const wasLost = status.dataset.state === "lost";
  clearTimeout(warning);
  warning = null;
  status.dataset.state = state;
  if (state === "lost") status.textContent = status.dataset[isShutOut ? "shutOut" : reason];
  else if (wasLost) {
    status.textContent = status.dataset.back;
    setTimeout(() => status.dataset.state === "lost" || status.replaceChildren(), 2500);
  }
}

// Applies a delta. Each piece is new text, or a run of the old and new lines so far.
function receive({ data }) {
  const [newDigest, pieces] = JSON.parse(data);
  const old = lines.length;
  for (const piece of pieces) {
    for (const line of Array.isArray(piece) ? lines.slice(...piece) : piece.split("\n"))
      lines.push(line);
  }
  lines = lines.slice(old);
  digest = newDigest;
  failures = 0;
  isShutOut = false;
  if (isCleared) return reload();
  // An update can outrun the answer to the POST that caused it, whose form must still be there.
  if (unanswered) deferred ??= setTimeout(update, ANSWER_MS);
  else update();
}

function update() {
  clearTimeout(deferred);
  deferred = null;
  const html = lines.join("\n");
  if (!html) {
    // Not at once, since whoever removed it is usually on their way to another page.
    clearTimeout(warning);
    warning = setTimeout(show, ANSWER_MS, "lost", "gone");
    return;
  }
  try {
    apply(html);
  } catch (error) {
    applied.clear();
    show("lost");
    lose();
    throw error;
  }
  if (!failures) show("open");
}

document.body.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.requestConfig.verb === "get" || !detail.elt.closest("[data-live]")) return;
  unanswered++;
  detail.xhr.addEventListener("loadend", () => --unanswered || (deferred && update()));
});

function disconnect() {
  source?.close();
  clearTimeout(watchdog);
  clearTimeout(retry);
}

function lose() {
  disconnect();
  if (failures > 0 || !navigator.onLine) show("lost");
  if (failures === 1 || failures % 6 === 5) askWhy();
  retry = setTimeout(connect, Math.min(200 * 2 ** failures++, 5000));
}

function streamAddress(query = {}) {
  const address = new URL(status.dataset.stream, location.href);
  for (const [name, value] of Object.entries({ role: status.dataset.role, ...query })) {
    if (value) address.searchParams.set(name, value);
  }
  return address;
}

// Reloads the page if the seat has another role now, and clears it if the seat is gone.
async function checkSeat() {
  const answer = await fetch(streamAddress(), { method: "HEAD", cache: "no-store" }).catch(
    () => null,
  );
  if (answer?.status === 403 || (isCleared && answer?.ok && !answer.redirected)) return reload();
  isShutOut = Boolean(answer?.redirected || answer?.status === 404);
  if (answer?.status === 404 && !isCleared) clear();
}

// A stream that fails does not say why. A plain request tells a lost seat from a lost network.
async function askWhy() {
  await checkSeat();
  if (failures) show("lost");
}

// A page with nothing to update holds no stream, but it may show what only its seat may know.
function watchSeat() {
  const check = () => document.hidden || checkSeat();
  setInterval(check, SEAT_CHECK_MS);
  document.addEventListener("visibilitychange", check);
}

// Clears a page whose seat is gone. Signing out alone keeps it.
function clear() {
  isCleared = true;
  document.title = "Quartel";
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  document.getElementById("dialog").replaceChildren();
  const home = document.querySelector('.topbar .menu-items a[href="/"]').cloneNode(true);
  home.className = "button primary";
  const wayOut = Object.assign(document.createElement("div"), { className: "empty way-out" });
  wayOut.append(home);
  document.getElementById("main").replaceChildren(wayOut);
  show("lost");
}

function expect(milliseconds, otherwise) {
  clearTimeout(watchdog);
  watchdog = setTimeout(otherwise, milliseconds);
}

// Switches to polling: the same stream, which ends after each piece of news.
function fallBack() {
  isPolling = true;
  connect();
}

// The cursor is carried here, since a browser forgets Last-Event-ID once it gives up on a stream.
// A hidden tab holds no stream, since browsers allow only six connections to one host.
function connect({ isCurrent = false } = {}) {
  disconnect();
  if (document.hidden) return;
  const address = streamAddress({
    page: location.pathname + location.search,
    have: digest,
    after: log?.dataset.cursor,
    poll: isPolling && (isCurrent ? "wait" : "now"),
  });
  source = new EventSource(address);
  source.onerror = lose;
  if (!isCurrent) warning ??= setTimeout(show, SLOW_MS, "lost");
  if (isPolling) expect(SILENCE_MS, lose);
  else if (hasStreamed) expect(SLOW_MS, fallBack);
  else expect(FIRST_WORD_MS, fallBack);

  const on = (name, handle) =>
    source.addEventListener(name, (event) => {
      hasStreamed ||= !isPolling;
      expect(SILENCE_MS, lose);
      handle?.(event);
    });
  on("ping");
  on("regions", receive);
  on("reload", reload);
  for (const name of ["writing", "point"])
    on(name, ({ data }) => {
      document.dispatchEvent(new CustomEvent(name, { detail: JSON.parse(data) }));
    });
  on("end", () => connect({ isCurrent: !failures && !warning }));
  on("entry", ({ data, lastEventId }) => {
    if (log) log.dataset.cursor = lastEventId;
    document.dispatchEvent(new CustomEvent("entry", { detail: data }));
  });
}

function follow() {
  document.body.addEventListener("done", () => failures && connect());
  document.addEventListener("visibilitychange", () => connect());
  addEventListener("online", () => connect());
  addEventListener("offline", lose);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
}

// By then every module has run, so none misses an entry.
document.addEventListener("DOMContentLoaded", () => {
  if (!status) document.body.addEventListener("done", ({ detail }) => detail.refresh && refresh());
  else if (log || document.querySelector("[data-live]")) follow();
  else watchSeat();
});
