// The writing box on the whole screen, with a preview. It is the same form, so the draft stays.

import { problemIn } from "../site/downloads.js";
import { csrfToken } from "../site/forms.js";

const form = document.getElementById("write");
const { text } = form.elements;
const preview = document.getElementById("write-preview");
const previewButton = form.querySelector("[data-preview]");
const isOpen = () => form.matches(".whole-screen");

// It is a step in the history, so that a phone's Back returns to the story.
export function openWholeScreen() {
  if (!isOpen()) history.pushState({ isWholeScreen: true }, "");
  follow();
}

function follow() {
  const wasOpen = isOpen();
  form.classList.toggle("whole-screen", Boolean(history.state?.isWholeScreen));
  if (wasOpen === isOpen()) return;
  showPreview(false);
  if (isOpen() || text.value) text.focus();
  document.dispatchEvent(new Event("refreshed"));
}

function showPreview(isShown) {
  form.classList.toggle("previewing", isShown);
  previewButton.setAttribute("aria-pressed", isShown);
  preview.replaceChildren();
}

async function fetchPreview() {
  preview.setAttribute("aria-busy", "true");
  const answer = await fetch(previewButton.dataset.preview, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken() },
    body: new URLSearchParams(new FormData(form)),
  }).catch(() => null);
  preview.removeAttribute("aria-busy");
  if (answer?.ok && !answer.redirected) {
    preview.innerHTML = await answer.text();
    return;
  }
  const textContent = await problemIn(answer);
  preview.replaceChildren(
    Object.assign(document.createElement("p"), { className: "notice warn", textContent }),
  );
}

previewButton.addEventListener("click", () => {
  showPreview(!form.matches(".previewing"));
  if (form.matches(".previewing")) fetchPreview();
  else text.focus();
});

const close = () => isOpen() && history.back();
form.querySelector("[data-back-to-story]").addEventListener("click", close);
form.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !form.querySelector(".menu[open]")) close();
});
document.addEventListener("posted", close);
addEventListener("popstate", follow);
