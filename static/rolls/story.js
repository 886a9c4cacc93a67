// The story: opens where the reader stopped, pages both ways and follows play.
// It never moves what someone is reading, or what lies under their finger.

import { toast } from "../site/forms.js";
import { morph } from "../site/live.js";
import { joinLines, lineOf } from "./lines.js";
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
// These stand out of their order, so no page may be asked for from them.
const moved = new WeakSet();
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

const entries = () => [...log.querySelectorAll(":scope > .entry")];
const lines = () => entries().filter((entry) => !entry.hidden);
const topOf = (element) => element?.getBoundingClientRect().top;
const idOf = (entry) => entry.id.replace("entry-", "");
const linkedId = () => location.hash.match(/^#entry-([\w-]+)$/)?.[1];
const isAtTheEnd = () => log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_PX;
const parse = (html) => [...new DOMParser().parseFromString(html, "text/html").body.children];
const isAfter = (one, other) =>
  one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
const belongs = (entry) => !scene || entry.dataset.scene === scene;

// A heading stands wherever the scene changes, and a rule runs down each stretch that is apart.
function arrange() {
  joinLines(log);
  for (const { dataset } of document.querySelectorAll("[data-scene-id]")) {
    sceneNames.set(dataset.sceneId, dataset.sceneName);
  }
  const unused = new Set(log.querySelectorAll(".scene-break"));
  let [current, wasApart] = [scene, false];
  for (const entry of lines()) {
    const { dataset, previousElementSibling: before } = entry;
    // A whisper's rolls have fewer readers than its scene, and say so.
    if (dataset.post && log.querySelector(`#entry-${dataset.post} .whisper`)) {
      entry.removeAttribute("data-apart");
    }
    const own = dataset.scene ?? (entry.querySelector(".post") ? "" : current);
    const staysApart = wasApart && own === current && dataset.scene && entry.matches(".unseen");
    const isApart = "apart" in dataset || Boolean(staysApart);
    entry.classList.toggle("apart", isApart);
    const isNew = own !== current || (isApart && !wasApart);
    const name = isNew && (own ? sceneNames.get(own) : outside);
    [current, wasApart] = [own, isApart];
    if (!name) continue;
    const heading = unused.delete(before) ? before : log.insertBefore(copyOf("scene-break"), entry);
    heading.classList.toggle("apart", isApart);
    if (heading.lastElementChild.textContent !== name) heading.lastElementChild.textContent = name;
  }
  for (const heading of unused) heading.remove();
}

function copyOf(name) {
  const { content } = document.getElementById(`story-${name}`);
  return document.importNode(content.firstElementChild, true);
}

function putStoppedAbove(entry) {
  const hasHeading = entry.previousElementSibling?.matches(".scene-break");
  const rule = log.querySelector(".stopped") ?? copyOf("stopped");
  (hasHeading ? entry.previousElementSibling : entry).before(rule);
}

function firstInView() {
  const top = topOf(log);
  return lines().find((entry) => entry.getBoundingClientRect().bottom > top);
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
  const anchor = firstInView();
  const before = topOf(anchor);
  change();
  arrange();
  if (follows) follow();
  else if (anchor?.isConnected) log.scrollTop += topOf(lineOf(anchor)) - before;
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
  if (!first || topOf(first) >= topOf(log)) return;
  if (news.size > 1) putStoppedAbove(first);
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
  const deeds = new Map(lines().map((entry) => [entry.dataset.deed, entry]));
  keepingPlace(() => {
    button.replaceWith(...fresh);
    // A deed stays where the reader met it, when an earlier page brings its beginning.
    for (const entry of button.dataset.before ? fresh : []) {
      const known = entry.dataset.deed && deeds.get(entry.dataset.deed);
      if (known) moved.add(log.insertBefore(entry, known));
    }
    fresh.forEach(prepare);
  });
  catchUp();
}

async function reopen(query) {
  const page = await fetchPage(query);
  if (!page) return toast(document.body.dataset.unreachable, "bad");
  log.replaceChildren(...page);
  page.forEach(prepare);
  arrange();
  catchUp();
}

// A shared scene brings earlier entries, a mission its briefing, and a death changes a GM's tools.
async function fetchAgain() {
  const anchor = firstInView();
  const [wasFollowing, before] = [follows, topOf(anchor)];
  isHeld = true; // or the page that comes would replace what arrived meanwhile
  await reopen(wasFollowing || !anchor ? {} : { around: idOf(anchor) });
  const again = !wasFollowing && anchor && document.getElementById(anchor.id);
  if (again) log.scrollTop += topOf(lineOf(again)) - before;
  else if (!showNewBriefing()) log.scrollTop = log.scrollHeight;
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
  log.scrollTop += topOf(lineOf(element)) - topOf(log) - 2 * NEAR_PX;
  follows = isAtTheEnd() && !log.querySelector(".later");
  settle();
}

// A briefing that ends the story is read from its top.
function showNewBriefing() {
  const briefing = log.querySelector(".briefing:last-child");
  if (briefing) scrollTo(briefing);
  return Boolean(briefing);
}

async function goToLinked() {
  const id = linkedId();
  if (id && !document.getElementById(`entry-${id}`)) await reopen({ around: id });
  const entry = id && document.getElementById(`entry-${id}`);
  if (entry) scrollTo(entry);
}

function trim() {
  const old = entries().slice(0, -KEPT);
  if (!old.length) return;
  for (const each of log.querySelectorAll(".briefing")) {
    if (isAfter(each, old.at(-1))) each.remove();
  }
  old.forEach((entry) => entry.remove());
  log.querySelector(".stopped")?.remove();
  const earlier = log.querySelector(".earlier") ?? copyOf("earlier");
  const isInOrder = (entry) => !entry.matches("[data-revealed]") && !moved.has(entry);
  earlier.dataset.before = idOf(entries().find(isInOrder) ?? entries()[0]);
  if (!earlier.isConnected) log.prepend(earlier);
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
  const parts = entry.querySelectorAll(
    entry.querySelector(".gist") ? ".gist-text" : ".entry-title, .post-text",
  );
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
  // The line of a deed may be far above the entry that has just joined it.
  const line = lineOf(latest);
  announce(latest.dataset.run === "bookkeeping" ? latest : line);
  const isInView = line.isConnected && follows && line.getBoundingClientRect().bottom > topOf(log);
  if (!isInView && !line.querySelector(".post:not(.whisper)")) showPeek(line);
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
  // A window that grows can reach the end without scrolling.
  if (log.clientHeight && isAtTheEnd()) follows = !log.querySelector(".later");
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
  ({ target }) => {
    joinLines(log);
    if (target.open) target.closest(".entry")?.scrollIntoView({ block: "nearest" });
  },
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
const markNow = () =>
  `${document.getElementById("mission")?.dataset.undoMark} ${document.getElementById("talk").dataset.briefings}`;
let mark = markNow();
document.addEventListener("refreshed", () => {
  keepingPlace(() => {});
  if (mark !== markNow()) fetchAgain();
  mark = markNow();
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
  const isMissed = (node) => isAfter(stopped, node);
  // What was missed may have joined an earlier line.
  const missed = new Set(stopped && entries().filter(isMissed).map(lineOf));
  const first = lines().find((entry) => missed.has(entry));
  if (first && !isMissed(first)) putStoppedAbove(first);
  const id = linkedId();
  if (stopped) scrollTo(stopped);
  else if (!showNewBriefing()) goToTheEnd();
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
arrange();
open();
