// The story: opens where the reader stopped, pages both ways, follows play and marks what was read.
// It never moves what someone is reading, or what lies under their finger.

import { csrfToken, toast } from "../site/forms.js";
import { morph } from "../site/live.js";

const KEPT = 150; // while following the end, so that a long evening never slows the page
const NEAR_PX = 40;
const AFTER_TAP_MS = 500;
const PEEK_MS = 5000;
const MARK_AFTER_MS = 5000;
const log = document.getElementById("log");
const toTheEnd = document.getElementById("to-the-end");
const { scene, seat, pages, outside } = log.dataset;
const sceneNames = new Map();
let follows = false,
  isLoading = false,
  isHeld = false,
  hasNews = false,
  hasRead = false;
let arrivals = [],
  beyondThePage = [],
  release,
  marking,
  unsent,
  peek;

const entries = () => [...log.querySelectorAll(".entry")];
const idOf = (entry) => entry.id.replace("entry-", "");
const isAtTheEnd = () => log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_PX;
const parse = (html) => [...new DOMParser().parseFromString(html, "text/html").body.children];
const belongs = (entry) => !scene || entry.dataset.scene === scene;

// In the whole story, a rule with the scene's name stands wherever the scene changes.
function nameScenes() {
  if (scene) return;
  for (const { dataset } of document.querySelectorAll("[data-scene-id]")) {
    sceneNames.set(dataset.sceneId, dataset.sceneName);
  }
  let current = "";
  for (const entry of entries()) {
    const own = entry.dataset.scene ?? (entry.querySelector(".post") ? "" : current);
    const name = own === current ? null : own ? sceneNames.get(own) : outside;
    let rule =
      entry.previousElementSibling?.matches(".scene-break") && entry.previousElementSibling;
    if (name && !rule) {
      rule = Object.assign(document.createElement("p"), { className: "scene-break" });
      entry.before(rule);
    }
    if (name && rule.textContent !== name) rule.textContent = name;
    if (!name && rule) rule.remove();
    current = own;
  }
  log
    .querySelectorAll(".scene-break")
    .forEach((rule) => rule.nextElementSibling?.matches(".entry") || rule.remove());
}

// One drawing serves all readers, so each page shows its own the tools that they can use.
function offerTools(entry) {
  const change = entry.querySelector("[data-author]");
  if (change) change.hidden = !seat || !(change.dataset.author === seat || "gm" in change.dataset);
  const answer = entry.querySelector("[data-answers]");
  if (answer) answer.hidden = !document.getElementById("write");
}

function prepare(node, isUnread) {
  if (!node.matches(".entry")) return;
  offerTools(node);
  const isAnothers =
    node.querySelector(".post") && node.querySelector("[data-author]")?.dataset.author !== seat;
  if (isUnread && isAnothers) node.dataset.unread = "";
  htmx.process(node);
}

function keepingPlace(change) {
  const top = log.getBoundingClientRect().top;
  const anchor = entries().find((entry) => entry.getBoundingClientRect().bottom > top);
  const before = anchor?.getBoundingClientRect().top;
  change();
  nameScenes();
  if (follows) log.scrollTop = log.scrollHeight;
  else if (anchor?.isConnected) log.scrollTop += anchor.getBoundingClientRect().top - before;
  settle();
}

function settle() {
  const isBehind = Boolean(log.querySelector(".later"));
  if (follows) hasNews = false;
  toTheEnd.hidden = !(
    isBehind ||
    hasNews ||
    log.scrollHeight - log.scrollTop > 3 * log.clientHeight
  );
  queueMicrotask(noteWhatIsRead); // once the caller has finished scrolling
  if (!log.clientHeight) return;
  const [earlier, later] = [log.querySelector(".earlier"), log.querySelector(".later")];
  if (earlier && log.scrollTop < 200) turnPage(earlier);
  else if (later && log.scrollHeight - log.scrollTop < 2 * log.clientHeight) turnPage(later);
}

function noteWhatIsRead() {
  const { bottom } = log.getBoundingClientRect();
  const isInSight = seat && !document.hidden && log.clientHeight;
  const read = [...log.querySelectorAll("[data-unread]")].filter(
    (post) => isInSight && post.getBoundingClientRect().bottom < bottom + NEAR_PX,
  );
  for (const post of read) delete post.dataset.unread;
  if (read.length) {
    hasRead = true;
    keepMark(idOf(read.at(-1)));
    // An unread whisper calls its reader on other devices.
    if (read.some((post) => post.querySelector(".whisper"))) sendMark();
  }
  hideCounts(hasRead && !log.querySelector("[data-unread], .later"));
}

// The cookie takes the mark to the server with the next page, if that is asked for first.
function setCookie(entryId) {
  document.cookie = `read.${seat}.${scene}=${entryId}; path=/; samesite=lax; max-age=${entryId ? 604800 : 0}`;
}

function keepMark(entryId) {
  unsent = entryId;
  setCookie(entryId);
  marking ??= setTimeout(sendMark, MARK_AFTER_MS);
}

async function sendMark() {
  const entryId = unsent;
  clearTimeout(marking);
  marking = unsent = null;
  if (!entryId) return;
  const answer = await fetch(`${pages}${entryId}/read/`, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken() },
    body: new URLSearchParams(scene ? {} : { every_scene: "true" }),
    keepalive: true,
  }).catch(() => null);
  if (answer?.status !== 204) unsent ??= entryId;
  else if (document.cookie.includes(`.${scene}=${entryId}`)) setCookie("");
}

// Until the mark is sent, the server still counts what this page has seen.
function hideCounts(isCaughtUp) {
  const countIn = (place) =>
    document.querySelector(`${place} .count`)?.textContent.replace(/\s/g, "");
  const hasMoreElsewhere = countIn("#unread-badge") !== countIn(".scene-list [aria-current]");
  document.documentElement.dataset.caughtUp = !isCaughtUp
    ? ""
    : hasMoreElsewhere
      ? "scene"
      : "story";
}

async function fetchPage(query) {
  const address = new URL(pages + location.search, location.href);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  const answer = await fetch(address, { cache: "no-store" }).catch(() => null);
  return answer?.ok && !answer.redirected ? parse(await answer.text()) : null;
}

// A page that fails to come leaves its button, for another try.
async function turnPage(button) {
  if (isLoading) return;
  isLoading = true;
  const page = await fetchPage({ ...button.dataset });
  isLoading = false;
  if (!page || !button.isConnected) return;
  const fresh = page.filter((node) => !(node.id && document.getElementById(node.id)));
  keepingPlace(() => {
    button.replaceWith(...fresh);
    fresh.forEach((node) => prepare(node, button.matches(".later")));
  });
  catchUp();
}

async function reopen(query) {
  const page = await fetchPage(query);
  if (!page) return toast(document.body.dataset.unreachable, "bad");
  log.replaceChildren(...page);
  hasRead = false;
  page.forEach((node) => prepare(node, !query.around));
  nameScenes();
  catchUp();
}

// What arrived while the end was not on the page, and may be newer than the page that brought it.
function catchUp() {
  if (log.querySelector(".later") || !beyondThePage.length) return;
  keepingPlace(() => beyondThePage.splice(0).forEach(place));
}

async function goToTheEnd() {
  if (log.querySelector(".later")) await reopen({});
  follows = !log.querySelector(".later");
  log.scrollTop = log.scrollHeight;
  settle();
}

function scrollTo(element) {
  log.scrollTop +=
    element.getBoundingClientRect().top - log.getBoundingClientRect().top - 2 * NEAR_PX;
  follows = isAtTheEnd() && !log.querySelector(".later");
  settle();
}

async function goToLinked() {
  const id = location.hash.match(/^#entry-([\w-]+)$/)?.[1];
  if (id && !document.getElementById(`entry-${id}`)) await reopen({ around: id });
  const entry = id && document.getElementById(`entry-${id}`);
  if (entry) scrollTo(entry);
}

function trim() {
  const old = entries().slice(0, -KEPT);
  const earlier =
    log.querySelector(".earlier") ??
    document.querySelector("#story-earlier").content.firstElementChild;
  if (!old.length) return;
  old.forEach((entry) => entry.remove());
  log.querySelector(".stopped")?.remove();
  earlier.dataset.before = idOf(
    entries().find((entry) => !entry.matches("[data-revealed]")) ?? entries()[0],
  );
  if (!earlier.isConnected) log.prepend(document.importNode(earlier, true));
}

function showPeek(entry) {
  const copy = entry.cloneNode(true);
  copy.querySelectorAll("[id]").forEach((each) => each.removeAttribute("id"));
  copy.removeAttribute("id");
  peek?.remove();
  const box = Object.assign(document.createElement("div"), {
    className: "story peek",
    inert: true,
  });
  peek = box;
  box.append(copy);
  document.body.append(box);
  setTimeout(() => box.remove(), PEEK_MS);
}

function announce(entry) {
  const spoken = entry.querySelectorAll(".gist-what, .gist-total, .gist-verdict, .gist-note");
  const parts = spoken.length ? spoken : entry.querySelectorAll(".entry-title, .post-text");
  document.getElementById("announcer").textContent = [...parts]
    .map((part) => part.textContent.trim())
    .join(". ");
  if (entry.matches(".event") && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
}

function place(entry) {
  if (document.getElementById(entry.id)) return;
  entry.classList.add("fresh");
  hasNews = true;
  log.append(entry);
  prepare(entry, true);
}

// The first entry is the new one, which it returns. Any after it are earlier ones that it changes.
function receive(html) {
  const [entry, ...changed] = parse(html);
  for (const fresh of changed) {
    beyondThePage = beyondThePage.map((waiting) => (waiting.id === fresh.id ? fresh : waiting));
    const old = document.getElementById(fresh.id);
    if (!old) continue;
    fresh.toggleAttribute("data-unread", old.hasAttribute("data-unread"));
    offerTools(fresh);
    morph(old, fresh);
  }
  // A roll that is revealed keeps one card, which moves to the end.
  if (entry.matches("[data-revealed]")) document.getElementById(entry.id)?.remove();
  if (entry.matches("[data-kind=edit], [data-kind=withdrawal]")) {
    document.getElementById("announcer").replaceChildren();
    peek?.remove();
    return null;
  }
  if (document.getElementById(entry.id)) return null;
  if (belongs(entry)) log.querySelector(".later") ? beyondThePage.push(entry) : place(entry);
  return entry;
}

// All that has arrived is laid out once, so that catching up costs little.
function takeArrivals() {
  if (isHeld || !arrivals.length) return;
  let latest;
  keepingPlace(() => {
    for (const html of arrivals.splice(0)) latest = receive(html) ?? latest;
    if (follows) trim();
  });
  if (!latest) return;
  announce(latest);
  const isInView = latest.isConnected && follows && log.clientHeight;
  // A post that is taller than the window is shown from its first line.
  if (isInView && latest.offsetHeight > log.clientHeight) scrollTo(latest);
  if (!isInView && !latest.querySelector(".post:not(.whisper)")) showPeek(latest);
}

document.addEventListener(
  "entry",
  ({ detail }) => arrivals.push(detail) === 1 && requestAnimationFrame(takeArrivals),
);
log.addEventListener("pointerdown", () => {
  clearTimeout(release);
  isHeld = true;
});
for (const name of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(name, () => {
    if (!isHeld) return;
    clearTimeout(release);
    release = setTimeout(() => {
      isHeld = false;
      takeArrivals();
    }, AFTER_TAP_MS);
  });
}

// A window that shrinks also scrolls. Only the reader's own way up stops it following.
let lastTop = 0;
log.addEventListener("scroll", () => {
  if (!log.clientHeight) return;
  if (isAtTheEnd()) follows = !log.querySelector(".later");
  else if (log.scrollTop < lastTop) follows = false;
  lastTop = log.scrollTop;
  settle();
});
new ResizeObserver(() => {
  if (follows) log.scrollTop = log.scrollHeight;
  settle();
}).observe(log);

log.addEventListener("click", ({ target }) => {
  const button = target.closest(".earlier, .later");
  if (button) turnPage(button);
});
// A card that opens at the foot comes into view.
log.addEventListener(
  "toggle",
  ({ target }) => target.open && target.closest(".entry").scrollIntoView({ block: "nearest" }),
  true,
);
toTheEnd.addEventListener("click", goToTheEnd);
document.addEventListener("posted", goToTheEnd);
document.addEventListener("visibilitychange", () => (document.hidden ? sendMark() : settle()));
addEventListener("pagehide", sendMark);
addEventListener("online", sendMark);
document.addEventListener("refreshed", () => keepingPlace(() => {}));
addEventListener("hashchange", goToLinked);

const stopped = log.querySelector(".stopped");
const isAfterTheStop = (node) =>
  stopped?.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
entries().forEach((entry) => prepare(entry, isAfterTheStop(entry)));
nameScenes();
// After an absence, a link to a call still opens at the first post that was missed.
const linked = document.getElementById(location.hash.slice(1));
const skipsUnread =
  stopped && (!linked || (isAfterTheStop(linked) && !linked.querySelector(".whisper")));
if (stopped) scrollTo(stopped);
else goToTheEnd();
if (!skipsUnread) goToLinked();
else if (linked) history.replaceState(null, "", location.pathname + location.search);
