// The group's chat: fetched when its pane is first opened, and then kept up to date.

import { addPicture, picturesIn } from "../../pictures/field.js";
import { csrfToken, toast } from "../../site/forms.js";
import { morph } from "../../site/live.js";
import { drafts } from "../drafts.js";
import { fetchElements, follow } from "./following.js";
import { showReplying } from "./quotes.js";

const NEAR_PX = 40;
const SAME_BREATH_MS = 5 * 60_000;
const MARK_AFTER_MS = 1500;
const pane = document.getElementById("chat-pane");
const { address, draft: draftName } = pane.dataset;
let list, form, marking, asOf;
let follows = false;
let isAskedFor = false;
let lastRead = { at: "" };

const messages = () => [...list.querySelectorAll(".message")];
const idOf = (message) => message.id.replace("message-", "");
const timeOf = (message) => message.dataset.at;

// Loads the chat. A failed load is tried again on the next opening or update.
export function open() {
  if (!isAskedFor) load();
}

async function load() {
  isAskedFor = true;
  const style = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: pane.dataset.style,
  });
  const styled = new Promise((resolve) => (style.onload = style.onerror = resolve));
  document.head.append(style);
  const [parts] = await Promise.all([fetchElements(address, {}), styled]);
  if (!parts) {
    isAskedFor = false;
    return toast(document.body.dataset.unreachable, "bad");
  }
  pane.replaceChildren(...parts);
  [list, form] = [pane.querySelector("#chat"), pane.querySelector("form")];
  htmx.process(pane);
  watchList();
  if (form) setUpBox();
  start();
  follow("chatChanged", asOf, takeNews)();
}

// Opens at the first unread message, or at the end.
function start() {
  noteTime([...list.children]);
  groupMessages();
  const stopped = list.querySelector(".stopped");
  list.scrollTop = stopped ? stopped.offsetTop - NEAR_PX : list.scrollHeight;
  noteScroll();
}

function noteTime(parts) {
  asOf = parts.find((part) => part.matches("[data-as-of]")).dataset.asOf;
}

// What one person says in a row goes under one name.
function groupMessages() {
  for (const message of messages()) {
    const before = message.previousElementSibling;
    const isSame = before?.dataset.by === message.dataset.by;
    const isSoon = isSame && new Date(timeOf(message)) - new Date(timeOf(before)) < SAME_BREATH_MS;
    message.classList.toggle("goes-on", isSoon);
  }
}

function keepingPlace(change) {
  const anchor = messages().find((each) => each.offsetTop + each.offsetHeight > list.scrollTop);
  const before = anchor?.offsetTop;
  change();
  groupMessages();
  htmx.process(list);
  if (follows) list.scrollTop = list.scrollHeight;
  else if (anchor) list.scrollTop += anchor.offsetTop - before;
  noteWhatIsRead();
}

async function takeNews() {
  const parts = await fetchElements(address, { since: asOf });
  if (!parts) return false;
  const whole = parts.find((part) => part.id === "chat");
  if (whole) {
    list.replaceChildren(...whole.children);
    htmx.process(list);
    start();
  } else {
    noteTime(parts);
    keepingPlace(() => parts.filter((part) => part.matches(".message")).forEach(place));
  }
  if (form) showDraft();
  return true;
}

// Places a message, unless it is older than the page.
function place(message) {
  const [old, last] = [document.getElementById(message.id), messages().at(-1)];
  if (old) morph(old, message);
  else if (!last || timeOf(message) > timeOf(last)) list.append(message);
}

async function showEarlier(button) {
  if (button.disabled) return;
  button.disabled = true;
  const parts = await fetchElements(address, { before: button.dataset.before });
  button.disabled = false;
  if (parts && button.isConnected) keepingPlace(() => button.replaceWith(...parts));
}

function noteScroll() {
  if (!list.clientHeight) return;
  follows = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_PX;
  noteWhatIsRead();
}

function noteWhatIsRead() {
  if (document.hidden || !list.clientHeight) return;
  const bottom = list.scrollTop + list.clientHeight + NEAR_PX;
  const seen = messages()
    .filter((each) => each.offsetTop + each.offsetHeight < bottom)
    .at(-1);
  if (!seen || timeOf(seen) <= lastRead.at) return;
  lastRead = { id: idOf(seen), at: timeOf(seen) };
  marking ??= setTimeout(sendMark, MARK_AFTER_MS);
}

async function sendMark() {
  if (!marking) return;
  clearTimeout(marking);
  marking = null;
  const answer = await fetch(`${address}${lastRead.id}/read/`, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken() },
    keepalive: true,
  }).catch(() => null);
  if (!answer?.ok && !marking) lastRead = { at: "" };
}

function watchList() {
  let wasHidden = false;
  list.addEventListener("scroll", () => wasHidden || noteScroll());
  // What came while the pane was closed is shown from its start.
  new ResizeObserver(() => {
    const first = wasHidden && messages().find((each) => timeOf(each) > lastRead.at);
    wasHidden = !list.clientHeight;
    if (wasHidden) return sendMark();
    if (first) list.scrollTop = first.offsetTop - NEAR_PX;
    else if (follows) list.scrollTop = list.scrollHeight;
    noteScroll();
  }).observe(list);
  list.addEventListener("click", (event) => {
    const [earlier, quote] = ["[data-before]", ".post-quote"].map((s) => event.target.closest(s));
    if (earlier) showEarlier(earlier);
    if (!quote) return;
    event.preventDefault();
    document.getElementById(quote.hash.slice(1))?.focus();
  });
  document.addEventListener("visibilitychange", () =>
    document.hidden ? sendMark() : noteWhatIsRead(),
  );
  addEventListener("pagehide", sendMark);
}

function showDraft() {
  const { text, reply_to: replyTo } = form.elements;
  const quoted = document.getElementById(`message-${replyTo.value}`);
  if (!quoted) replyTo.value = "";
  showReplying(form, quoted?.querySelector("b").textContent, quoted);
  text.style.height = "auto";
  if (text.value) text.style.height = `${text.scrollHeight + 2}px`;
}

function setUpBox() {
  const { text, reply_to: replyTo } = form.elements;
  let sent;
  const save = () => {
    const draft = { text: text.value, replyTo: replyTo.value, pictures: picturesIn(form) };
    if (draft.text || draft.pictures.length) drafts.write(draftName, draft);
    else drafts.forget(draftName);
    showDraft();
  };
  const kept = drafts.read(draftName);
  [text.value, replyTo.value] = [kept?.text ?? "", kept?.replyTo ?? ""];
  for (const picture of kept?.pictures ?? []) addPicture(form, picture);
  showDraft();

  form.addEventListener("input", save);
  // A phone's Enter makes a new line, since it has no Shift to go with it.
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    if (text.value.trim() || form.querySelector("ul li"))
      form.querySelector("[type=submit]").click();
  });
  pane.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-replies], .replying button");
    if (button) {
      replyTo.value = button.dataset.replies ?? "";
      save();
    }
    if (button || target.closest("[type=submit]")) text.focus();
  });
  form.addEventListener("htmx:configRequest", ({ detail }) => {
    sent = text.value;
    drafts.keepKey(draftName, `${new URLSearchParams(detail.formData)}`, detail.headers);
  });
  // Whatever was typed while it was on its way stays.
  form.addEventListener("done", () => {
    const rest = text.value.startsWith(sent) ? text.value.slice(sent.length) : text.value;
    drafts.forget(draftName);
    form.reset();
    [text.value, replyTo.value] = [rest.trimStart(), ""];
    save();
    list.querySelector(".stopped")?.remove();
    list.scrollTop = list.scrollHeight;
    noteScroll();
  });
}
