// Copying for a forum in one tap, and the history's filters.

import { copy, toast } from "../site/forms.js";

const YEAR_SECONDS = 31_536_000;
const showToCopy = (link) => htmx.ajax("get", link.href, { source: link, target: "#dialog" });

async function fetchPost(link) {
  const response = await fetch(link.href, {
    headers: { Accept: "application/json" },
    cache: "no-store",
  });
  return response.json();
}

// Safari copies only during the tap itself, so it is handed the text as a promise.
async function copyPost(post) {
  try {
    const blob = post.then(({ text }) => new Blob([text], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  } catch {
    await copy((await post).text);
  }
  toast((await post).notice);
}

// Where copying is refused the dialog shows the text, and where the server refuses, it says why.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-forum]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  copyPost(fetchPost(link)).catch(() => showToCopy(link));
});

document.addEventListener("change", ({ target }) => {
  if (!target.closest("[data-forum-format]")) return;
  document.cookie = `forum_format=${target.value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
});

// An address that gets shared names only the filters in use.
document.querySelector("form[data-tidy]")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  if (!formData.has("since") && !formData.has("until")) formData.delete("zone");
});

if (matchMedia("(min-width: 56rem)").matches) {
  document.querySelectorAll("[data-open-when-wide]").forEach((fold) => (fold.open = true));
}
