// The story: opens where the reader stopped, pages both ways and follows play.
// It never moves what someone is reading, or what lies under their finger.

import { toast } from "../site/forms.js";
import { morph } from "../site/live.js";
import { isCatchingUp, isInSight, markAllAsRead, noteWhatIsRead } from "./read_marks.js";

const KEPT = 150; // while following the end, so that a long evening never slows the page
const NEAR_PX = 40;
const AFTER_TAP_MS = 500;
const PEEK_MS = 5000;
const GLANCE_MS = 1000;
const log = document.getElementById("log");
const toTheEnd = document.getElementById("to-the-end");
const { scene, seat, pages, outside } = log.dataset;
const sceneNames = new Map();
// Maps each entry too new to have been read to when it was shown.
const news = new Map();
let follows = false,
  isLoading = false,
  isHeld = false,
  hasNews = false,
  isOpening = true;
let arrivals = [],
  beyondThePage = [],
  release,
  peek;

const entries = () => [...log.querySelectorAll(".entry")];
const idOf = (entry) => entry.id.replace("entry-", "");
const linkedId = () => location.hash.match(/^#entry-([\w-]+)$/)?.[1];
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

// Shows the tools that this reader may use, as one drawing serves all.
function offerTools(entry) {
  const change = entry.querySelector("[data-author]");
  if (change) change.hidden = !seat || !(change.dataset.author === seat || "gm" in change.dataset);
  const answer = entry.querySelector("[data-answers]");
  if (answer) answer.hidden = !document.getElementById("write");
}

function prepare(node) {
  if (!node.matches(".entry")) return;
  offerTools(node);
  htmx.process(node);
}

function keepingPlace(change) {
  const top = log.getBoundingClientRect().top;
  const anchor = entries().find((entry) => entry.getBoundingClientRect().bottom > top);
  const before = anchor?.getBoundingClientRect().top;
  change();
  nameScenes();
  if (follows) follow();
  else if (anchor?.isConnected) log.scrollTop += anchor.getBoundingClientRect().top - before;
  settle();
}

// Scrolls to the end, unless that would push an unread entry out of view.
function follow() {
  log.scrollTop = log.scrollHeight;
  if (!log.clientHeight) return;
  const now = performance.now();
  for (const [entry, shownAt] of news) {
    if (!entry.isConnected || now - (shownAt ?? now) > GLANCE_MS) news.delete(entry);
    else if (isInSight()) news.set(entry, shownAt ?? now);
  }
  const first = [...news.keys()].find((entry) => entry.offsetHeight);
  if (!first || first.getBoundingClientRect().top >= log.getBoundingClientRect().top) return;
  if (news.size > 1) {
    log.querySelector(".stopped")?.remove();
    const rule = document.getElementById("story-stopped").content.firstElementChild;
    const hasSceneBreak = first.previousElementSibling?.matches(".scene-break");
    (hasSceneBreak ? first.previousElementSibling : first).before(document.importNode(rule, true));
  }
  news.clear();
  scrollTo(first);
  follows = false;
}

function settle() {
  const isBehind = Boolean(log.querySelector(".later"));
  if (follows) hasNews = false;
  toTheEnd.hidden = !(
    isBehind ||
    hasNews ||
    log.scrollHeight - log.scrollTop > 3 * log.clientHeight
  );
  if (!isOpening) queueMicrotask(noteWhatIsRead); // once the caller has finished scrolling
  if (!log.clientHeight) return;
  const [earlier, later] = [log.querySelector(".earlier"), log.querySelector(".later")];
  if (earlier && log.scrollTop < 200) turnPage(earlier);
  else if (later && log.scrollHeight - log.scrollTop < 2 * log.clientHeight) turnPage(later);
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
    fresh.forEach(prepare);
  });
  catchUp();
}

async function reopen(query) {
  const page = await fetchPage(query);
  if (!page) return toast(document.body.dataset.unreachable, "bad");
  log.replaceChildren(...page);
  page.forEach(prepare);
  nameScenes();
  catchUp();
}

// A shared scene brings earlier entries, and a death changes the older cards of a GM.
async function fetchAgain() {
  const top = log.getBoundingClientRect().top;
  const anchor = entries().find((entry) => entry.getBoundingClientRect().bottom > top);
  const [wasFollowing, before] = [follows, anchor?.getBoundingClientRect().top];
  isHeld = true; // or the page that comes would replace what arrived meanwhile
  await reopen(wasFollowing || !anchor ? {} : { around: idOf(anchor) });
  const again = !wasFollowing && anchor && document.getElementById(anchor.id);
  if (again) log.scrollTop += again.getBoundingClientRect().top - before;
  else log.scrollTop = log.scrollHeight;
  isHeld = false;
  takeArrivals();
  settle();
}

// Places the entries that arrived while the end was not on the page.
function catchUp() {
  if (log.querySelector(".later") || !beyondThePage.length) return;
  keepingPlace(() => beyondThePage.splice(0).forEach(place));
}

async function goToTheEnd() {
  if (log.querySelector(".later")) await reopen({});
  follows = !log.querySelector(".later");
  news.clear();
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
  const id = linkedId();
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
  if (follows) news.set(entry, null);
  prepare(entry);
}

// Places and returns the first entry, and updates the earlier ones that follow it.
function receive(html) {
  const [entry, ...changed] = parse(html);
  if (entry.dataset.kind === "sharing") fetchAgain();
  for (const fresh of changed) {
    beyondThePage = beyondThePage.map((waiting) => (waiting.id === fresh.id ? fresh : waiting));
    const old = document.getElementById(fresh.id);
    if (!old) continue;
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

// Lays out all arrivals at once, which is cheaper.
function takeArrivals() {
  if (isHeld || !arrivals.length) return;
  let latest;
  keepingPlace(() => {
    for (const html of arrivals.splice(0)) latest = receive(html) ?? latest;
  });
  if (follows && log.clientHeight) keepingPlace(trim);
  if (!latest) return;
  announce(latest);
  const isInView = latest.isConnected && follows && log.clientHeight;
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
  if (follows) follow();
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
document.querySelector("#way-back button").addEventListener("click", async () => {
  await goToTheEnd();
  if (follows) markAllAsRead();
});
document.addEventListener("posted", () =>
  isCatchingUp() ? toast(log.dataset.sent) : goToTheEnd(),
);
document.addEventListener("visibilitychange", () => keepingPlace(() => {}));
document.addEventListener("close", () => keepingPlace(() => {}), true);
const undoMarkNow = () => document.getElementById("mission")?.dataset.undoMark;
let undoMark = undoMarkNow();
document.addEventListener("refreshed", () => {
  keepingPlace(() => {});
  if (undoMark !== undoMarkNow()) fetchAgain();
  undoMark = undoMarkNow();
});
addEventListener("hashchange", goToLinked);
// This loads once somebody writes.
const writers = () => import("./writers.js");
document.addEventListener("writing", async ({ detail }) => (await writers()).showWriter(detail));
document.addEventListener("input", async ({ target }) => {
  if (target.id === "write-text") (await writers()).tellOfTyping(target.value);
});

// After an absence, a link opens at the first post that was missed, unless it leads to a whisper
// or to something earlier.
async function open() {
  const stopped = log.querySelector(".stopped");
  const isMissed = (node) =>
    stopped.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
  const id = linkedId();
  if (stopped) scrollTo(stopped);
  else goToTheEnd();
  if (
    id &&
    stopped &&
    (log.querySelector(".later") || [...log.querySelectorAll(".post")].some(isMissed))
  ) {
    const page = document.getElementById(`entry-${id}`)
      ? entries()
      : await fetchPage({ around: id });
    const linked = page?.find((node) => node.id === `entry-${id}`);
    const timeOf = (entry) => entry.querySelector(".entry-when time").dateTime;
    const isLater = linked?.isConnected
      ? isMissed(linked)
      : linked && timeOf(linked) > timeOf(entries()[0]);
    if (isLater && !linked.querySelector(".whisper"))
      history.replaceState(null, "", location.pathname + location.search);
  }
  await goToLinked();
  isOpening = false;
  settle();
}

entries().forEach(prepare);
nameScenes();
open();
