// Tells the server how far the reader has come. The mark moves only over an unbroken run of entries
// that have been on the screen. What is seen beyond a gap is reported apart, as read ahead.

import { csrfToken } from "../site/forms.js";

// A page that is caught up hides its own counts, so its mark can wait. It must not wait as long as
// an unread post does before it calls anyone: see TIME_TO_READ in rolls/notify/outbox.py.
const MARK_AFTER_MS = 240_000;
const CORRECT_COUNTS_AFTER_MS = 5000;
const MOST_AHEAD = 100;
const EDGE_PX = 8;
const log = document.getElementById("log");
const wayBack = document.getElementById("way-back");
const { scene, seat, pages } = log.dataset;
// These hold entries' ids. The mark covers those in `passed`.
const [begun, ended, passed, unsentAhead] = [new Set(), new Set(), new Set(), new Set()];
let unsent, lastMention, slowTimer, quickTimer;
let hasUnreadPosts = false,
  hasLeftUnread = false,
  hasUncountedPosts = false;

const idOf = (entry) => entry.id.replace("entry-", "");
// A roll that was just revealed has moved to the end, out of its place in the story.
const inOrder = () => [...log.querySelectorAll(":scope > .entry:not(.fresh[data-revealed])")];
const authorOf = (entry) => entry.querySelector("[data-author]")?.dataset.author;
const isAnothersPost = (entry) => ![undefined, seat].includes(authorOf(entry));
const isSeen = (entry) =>
  authorOf(entry) === seat || (begun.has(idOf(entry)) && ended.has(idOf(entry)));

export const isInSight = () =>
  log.clientHeight > 0 &&
  !document.hidden &&
  !document.querySelector("dialog[open], .write.whole-screen");
export const isCatchingUp = () => hasUnreadPosts;

// Returns the entries whose first and last lines have both been in view.
function newlySeen(entries) {
  const view = log.getBoundingClientRect();
  const isInView = (y) => y > view.top - EDGE_PX && y < view.bottom + EDGE_PX;
  return entries.filter((entry) => {
    if (passed.has(idOf(entry)) || isSeen(entry)) return false;
    const { top, bottom, height } = entry.getBoundingClientRect();
    if (isInView(top) || !height) begun.add(idOf(entry));
    if (isInView(bottom) || !height) ended.add(idOf(entry));
    return isSeen(entry);
  });
}

// Returns the entries after the mark, or null if it is not on this page.
function afterTheMark(entries) {
  const next = entries.map((entry) => passed.has(idOf(entry))).lastIndexOf(true) + 1;
  return next || !log.querySelector(".earlier") ? entries.slice(next) : null;
}

export function noteWhatIsRead() {
  if (!seat) return;
  const entries = inOrder();
  const seen = isInSight() ? newlySeen(entries) : [];
  for (const entry of seen) unsentAhead.add(idOf(entry));
  const unread = afterTheMark(entries);
  const run = [];
  while (unread?.length && isSeen(unread[0])) run.push(unread.shift());
  pass(run);

  const hasLater = Boolean(log.querySelector(".later"));
  if (unread) {
    hasLeftUnread = hasLater || unread.length > 0;
    hasUnreadPosts = hasLater || unread.some((entry) => isAnothersPost(entry) && !isSeen(entry));
  }
  offerTheWayBack(unread, hasLater);
  hasUncountedPosts ||= seen.some(isAnothersPost);
  schedule(hideCounts(Boolean(unread) && !hasUnreadPosts));
  if (isCalling(seen) || unsentAhead.size >= MOST_AHEAD) sendMarks();
}

// Whether a whisper or a mention was just seen, so its notification must be stopped.
function isCalling(seen) {
  const mention = document.querySelector("#waiting-count [data-subject=mention]")?.dataset.mark;
  const isNew = mention !== lastMention;
  lastMention = mention;
  const posts = seen.filter(isAnothersPost);
  if (mention && (posts.length || (isNew && hasUncountedPosts))) return true;
  return posts.some((each) => each.querySelector(".whisper"));
}

function pass(entries) {
  for (const id of entries.map(idOf)) {
    passed.add(id);
    unsentAhead.delete(id);
    unsent = id;
  }
  if (entries.length) setCookie(unsent);
}

function offerTheWayBack(unread, hasLater) {
  const { top } = log.getBoundingClientRect();
  const isAbove = (entry) => entry && entry.getBoundingClientRect().bottom < top;
  wayBack.hidden = unread ? !isAbove(unread[0]) : hasLater && !hasLeftUnread;
}

// Hides the counts of posts already shown. Returns whether none is left in view.
function hideCounts(isCaughtUp) {
  const countIn = (place) =>
    document.querySelector(`${place} .count`)?.textContent.replace(/\s/g, "");
  const hasMoreElsewhere = countIn("#unread-badge") !== countIn(".scene-list [aria-current]");
  const scope = hasMoreElsewhere ? "scene" : "story";
  document.documentElement.dataset.caughtUp = isCaughtUp ? scope : "";
  return isCaughtUp && !hasMoreElsewhere;
}

// Rolls are not counted and call nobody, so their mark waits until the page is put away.
function schedule(areCountsHidden) {
  if (!hasUncountedPosts) return;
  slowTimer ??= setTimeout(sendMarks, MARK_AFTER_MS);
  if (!areCountsHidden) quickTimer ??= setTimeout(sendMarks, CORRECT_COUNTS_AFTER_MS);
}

// The cookie takes the mark to the server with the next page, if that is asked for first.
function setCookie(entryId) {
  document.cookie = `read.${seat}.${scene}=${entryId}; path=/; samesite=lax; max-age=${entryId ? 604800 : 0}`;
}

// Sends a mark. Returns false to try again.
async function post(address, fields) {
  const answer = await fetch(pages + address, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken() },
    body: new URLSearchParams(fields),
    keepalive: true,
  }).catch(() => null);
  if ([204, 404].includes(answer?.status)) return true;
  slowTimer ??= setTimeout(sendMarks, MARK_AFTER_MS);
  return false;
}

async function sendMark(entryId) {
  if (!(await post(`${entryId}/read/`, scene ? {} : { every_scene: "true" }))) unsent ??= entryId;
  else if (document.cookie.includes(`.${scene}=${entryId}`)) setCookie("");
}

async function sendAhead(ids) {
  const fields = ids.map((id) => ["entries", id]);
  if (!(await post("read-ahead/", fields)))
    for (const id of ids.slice(1 - MOST_AHEAD)) unsentAhead.add(id);
}

function sendMarks() {
  const [entryId, ahead] = [unsent, [...unsentAhead].slice(-MOST_AHEAD)];
  [slowTimer, quickTimer].forEach(clearTimeout);
  unsent = slowTimer = quickTimer = null;
  hasUncountedPosts = false;
  unsentAhead.clear();
  return Promise.all([entryId && sendMark(entryId), ahead.length && sendAhead(ahead)]);
}

// The reader gives up what they skipped. The page must hold the end of the story.
export function markAllAsRead() {
  pass(inOrder());
  noteWhatIsRead();
  sendMarks();
}

// The server opens the story where they stopped.
wayBack.querySelector("a").addEventListener("click", async (event) => {
  event.preventDefault();
  await sendMarks();
  location.replace(location.pathname + location.search);
});
document.addEventListener("visibilitychange", () => document.hidden && sendMarks());
addEventListener("pagehide", sendMarks);
addEventListener("online", sendMarks);

const stopped = log.querySelector(".stopped");
for (const entry of inOrder()) {
  const isAfter = stopped?.compareDocumentPosition(entry) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (!isAfter) passed.add(idOf(entry));
}
hasLeftUnread = hasUnreadPosts = Boolean(stopped);
