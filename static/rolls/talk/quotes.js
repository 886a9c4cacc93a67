// Quotes on the page follow their post, so that none outlives its withdrawal.

const log = document.getElementById("log");
const { withdrawn } = document.getElementById("post-tools").dataset;
const changed = new Map(); // by the id of a post that was edited or withdrawn: how it now begins

function beginningOf(post) {
  const text = post.querySelector(".prose")?.cloneNode(true);
  if (!text) return withdrawn;
  text.querySelectorAll(".spoiler").forEach((each) => each.replaceWith("…"));
  return text.textContent.trim().slice(0, 100) || post.querySelector(".gallery img")?.alt;
}

// Shows above a writing box what its draft replies to, or nothing.
export function showReplying(form, name, post) {
  const line = form.querySelector(".replying");
  line.hidden = !name;
  line.querySelector("[data-name]").textContent = name ?? "";
  line.querySelector("[data-beginning]").textContent = name && post ? beginningOf(post) : "";
}

function requote() {
  for (const quote of changed.size ? document.querySelectorAll("[data-quotes]") : []) {
    const text = changed.get(quote.dataset.quotes);
    if (text) quote.lastElementChild.textContent = text;
  }
}

// `html` is an edit or a withdrawal, followed by its post as that now stands.
export function followChange(html) {
  const post = new DOMParser().parseFromString(html, "text/html").body.lastElementChild;
  changed.set(post.id.replace("entry-", ""), beginningOf(post));
  requote();
}

// A reply that arrived earlier may be placed on the page only now.
new MutationObserver(requote).observe(log, { childList: true });
