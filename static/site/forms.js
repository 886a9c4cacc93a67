// What every form and dialog shares: CSRF, repeats, errors that keep the form, and toasts.

const REPEAT_WINDOW_MS = 600;
const body = document.body;
const dialog = document.getElementById("dialog");
const toasts = document.getElementById("toasts");
let lastPost = {};

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;

const fade = (toast) => setTimeout(() => toast.remove(), 3000 + 40 * toast.textContent.length);
[...toasts.children].forEach(fade);

export function toast(text, tone = "good") {
  const note = Object.assign(document.createElement("p"), {
    className: `toast ${tone}`,
    textContent: text,
  });
  toasts.replaceChildren(note);
  fade(note);
}

// Copies text without navigator.clipboard, which plain HTTP lacks.
export function copy(text) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const focused = document.activeElement;
  const carrier = Object.assign(document.createElement("textarea"), {
    className: "visually-hidden",
    value: text,
    readOnly: true,
  });
  (dialog.open ? dialog : toasts).append(carrier);
  carrier.select();
  document.addEventListener("copy", write);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  carrier.remove();
  focused?.focus({ preventScroll: true });
  return copied ? Promise.resolve() : (navigator.clipboard?.writeText(text) ?? Promise.reject());
}
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
export const csrfToken = () =>
  document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? body.dataset.csrf;

// After a tap that posts, the screen may change under the finger: the next round's button, or the
// next player's row. So that spot takes no second tap for a moment.
let lastTap;
document.addEventListener("click", (event) => (lastTap = event.detail ? event : null), true);
document.addEventListener("keydown", () => (lastTap = null), true);

export function shield({ clientX, clientY }) {
  const cover = Object.assign(document.createElement("div"), { className: "tap-shield" });
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  cover.addEventListener("mousedown", (event) => event.preventDefault());
  body.append(cover);
  setTimeout(() => cover.remove(), REPEAT_WINDOW_MS);
}

// Ignores a second key press on a button, which may now mean the next round.
function rest(button) {
  const ignore = (event) => event.detail || event.preventDefault();
  const wake = () => {
    button.removeEventListener("click", ignore);
    body.removeEventListener("htmx:sendError", wake);
  };
  button.addEventListener("click", ignore);
  body.addEventListener("htmx:sendError", wake); // Then a second press is a retry.
  setTimeout(wake, REPEAT_WINDOW_MS);
}
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("[type=submit]"))
    event.preventDefault();
});

// htmx would hold a second tap until the first is answered, and by then it forgets which button
// was tapped. So a form that awaits its answer takes no such tap.
document.addEventListener(
  "submit",
  (event) => {
    const mayChange = event.submitter?.name || dialog.contains(event.target);
    if (!mayChange || !event.target.matches(".htmx-request")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// The same POST from the same form keeps its key while it is unanswered, or only just answered.
// A dialog that is opened anew has a new form.
body.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "get") return;
  detail.formData.delete("key");
  detail.formData.delete("csrfmiddlewaretoken");
  const contents = `${detail.path} ${new URLSearchParams(detail.formData)}`;
  const source = detail.elt.closest("form") ?? detail.elt;
  const isSame = source === lastPost.source && contents === lastPost.contents;
  const isRepeat = isSame && !(Date.now() - lastPost.answeredAt > REPEAT_WINDOW_MS);
  if (!isRepeat) lastPost = { source, contents, key: randomKey() };
  if (lastTap) shield(lastTap);
  lastTap = null;
  if (document.activeElement?.matches("[type=submit]")) rest(document.activeElement);
  detail.headers["Idempotency-Key"] = lastPost.key;
  detail.headers["X-CSRFToken"] = csrfToken();
});

// The server leaves these empty in what it pushes.
body.addEventListener("submit", ({ target }) => {
  const fill = (name, value) =>
    target.querySelector(`[name=${name}][value=""]`)?.setAttribute("value", value);
  fill("csrfmiddlewaretoken", csrfToken());
  fill("key", randomKey());
});

function clearProblems(form) {
  form?.querySelectorAll(".problems").forEach((problems) => problems.remove());
  form
    ?.querySelectorAll("[aria-invalid]")
    .forEach((field) => field.removeAttribute("aria-invalid"));
}

const isShown = (element) =>
  element && element.getClientRects().length > 0 && !element.closest("details:not([open])");

function showProblems(source, problems) {
  const form = source.closest("form");
  const hasFields = form?.querySelector("input:not([type=hidden]), textarea, select");
  const inDialog = dialog.contains(source);
  const hasRoom = (hasFields || inDialog) && !form?.matches(".inline-form");
  // A toast would lie behind an open dialog, so a dialog shows what its form cannot.
  const home = [hasRoom && form, inDialog && dialog].find(isShown);
  if (!home) return toast(problems.textContent.trim(), "bad");
  clearProblems(inDialog ? dialog : home);
  if (home === dialog)
    source.addEventListener("htmx:beforeRequest", () => problems.remove(), { once: true });
  const actions = [...home.querySelectorAll(".actions")].find(isShown);
  actions ? actions.before(problems) : home.append(problems);
  for (const { dataset } of problems.children) {
    const field = form?.elements[dataset.field];
    field?.setAttribute?.("aria-invalid", "true");
    field?.closest?.("details")?.setAttribute("open", "");
  }
  problems.scrollIntoView({ block: "center" });
}

function problem(text) {
  const problems = Object.assign(document.createElement("div"), {
    className: "problems",
    role: "alert",
  });
  problems.append(Object.assign(document.createElement("p"), { textContent: text }));
  return problems;
}

body.addEventListener("htmx:responseError", ({ detail }) => {
  const answer = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
  showProblems(detail.elt, answer.querySelector(".problems") ?? problem(body.dataset.unreachable));
});
for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  body.addEventListener(failure, ({ detail }) =>
    showProblems(detail.elt, problem(body.dataset.unreachable)),
  );
}

body.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, elt, requestConfig } = event.detail;
  if (new URL(xhr.responseURL).pathname === "/sign-in/") {
    event.preventDefault();
    showProblems(elt, problem(body.dataset.signedOut));
  } else if (xhr.status < 400 && requestConfig.headers["Idempotency-Key"] === lastPost.key) {
    lastPost.answeredAt = Date.now();
  }
});

// Sent by the server's `done`, from the element that posted.
body.addEventListener("done", ({ target, detail }) => {
  const form = target.closest("form");
  clearProblems(form);
  if (form?.matches("[data-reset]")) form.reset();
  if (dialog.contains(target)) dialog.close();
  target.closest(".menu")?.removeAttribute("open");
  if (detail.notice) toast(detail.notice, detail.tone);
});

body.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target === dialog && !dialog.open) dialog.showModal();
});

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest(".menu-items :is(a, [type=button])"))
      menu.open = false;
  }
  if (target.closest("[data-back]:is(button)")) history.back();
  if (target.closest("[data-print]")) print();
  const source = target.closest("[data-copy]");
  if (source) {
    const text = source.dataset.copy;
    copy(text).then(
      () => toast(source.dataset.copied),
      () => prompt("", text),
    );
  }
});

// A choice can set the range of a number field, as a skill does for its level.
document.addEventListener("change", ({ target: { dataset, form } }) => {
  const { limits, min, max } = dataset;
  if (limits) Object.assign(form.elements[limits], { min, max });
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

const tabs = document.querySelector(".tabs");
tabs
  ?.querySelectorAll(`[data-name="${tabs.dataset.tab.trim()}"]`)
  .forEach((tab) => tab.setAttribute("aria-current", "page"));
