// The tools of a post or a message show on hover, on focus or after a tap.
// The emoji join them only then, so that a page of posts does not carry them thirty times.

const template = document.getElementById("post-tools");
const POSTS = "#log[data-seat] > .entry:has(.post-text), .message:has(.prose)";
const idOf = (post) => post.id.replace(/^[a-z]+-/, "");

function addEmoji(post) {
  const tools = post?.querySelector(".entry-tools");
  if (!tools || tools.querySelector(".emoji")) return;
  tools.prepend(template.content.cloneNode(true));
  for (const button of tools.querySelectorAll(".emoji")) {
    button.setAttribute("hx-post", `${template.dataset.reactions}${idOf(post)}/`);
  }
  htmx.process(tools);
}

for (const name of ["pointerover", "focusin"]) {
  document.addEventListener(name, ({ target }) => addEmoji(target.closest?.(POSTS)));
}

// The same emoji again takes the reaction back. This runs before htmx reads the button.
document.addEventListener(
  "click",
  ({ target }) => {
    if (!target.matches(".emoji")) return;
    const mine = `#reactions-${idOf(target.closest("article"))} [name=off][value="${target.value}"]`;
    target.name = document.querySelector(mine) ? "off" : "on";
  },
  true,
);

// The tools stand just above the tap, since the top of a long post may be out of sight.
document.addEventListener("click", ({ target, clientY, detail }) => {
  const [post, before] = [target.closest(":is(.entry:has(> .post), .message)"), picked()];
  before?.classList.remove("picked");
  if (detail && target.closest(".emoji")) target.blur();
  if (!post || post === before || target.closest("a, button, .spoiler")) return;
  if (!getSelection().isCollapsed) return;
  addEmoji(target.closest(POSTS));
  const [top, edge] = [post, post.parentElement].map((each) => each.getBoundingClientRect().top);
  const at = clientY - edge > 64 ? clientY - 64 : clientY + 16;
  post.style.setProperty("--tapped-at", `${at - top}px`);
  post.classList.add("picked");
});

function picked() {
  return document.querySelector(".picked");
}
