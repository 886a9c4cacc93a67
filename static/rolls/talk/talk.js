// A post's tools, and the ways into the rest of this folder, which loads only when it is needed.

const log = document.getElementById("log");
const { reacted } = document.getElementById("talk").dataset;

document.addEventListener("entry", async ({ detail }) => {
  if (!/^[^>]*data-kind="(edit|withdrawal)"/.test(detail)) return;
  (await import("./quotes.js")).followChange(detail);
});
document.addEventListener("refreshed", async () => {
  if (document.getElementById("talk").dataset.reacted === reacted) return;
  (await import("./reactions.js")).catchUp(reacted);
});

// A row of reactions goes with its post, and comes back with it.
new MutationObserver(() => {
  for (const row of log.querySelectorAll(".reactions")) {
    if (row.previousElementSibling?.id !== row.id.replace("reactions", "entry")) row.remove();
  }
}).observe(log, { childList: true });

const template = document.getElementById("post-tools");
const POSTS = "#log[data-seat] > .entry:has(.post-text), .message:has(.prose)";
const idOf = (post) => post.id.replace(/^[a-z]+-/, "");

// The emoji join a post's tools only as they show, so that a page does not carry them thirty times.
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

const pane = document.getElementById("chat-pane");
if (pane) {
  const toggle = document.querySelector(".pane-switch[data-pane=chat]");
  const [table, tab] = ["table", "chat"].map((name) =>
    document.querySelector(`.tabs [data-name=${name}]`),
  );

  // An open chat is being read, so it shows no count.
  const update = () => {
    const [isOpen, { unreadChat }] = [
      pane.clientHeight > 0,
      document.getElementById("talk").dataset,
    ];
    toggle.dataset.count = tab.dataset.count = isOpen ? "" : unreadChat;
    const [current, other] = isOpen && tab.offsetWidth ? [tab, table] : [table, tab];
    current.setAttribute("aria-current", "page");
    other.removeAttribute("aria-current");
    if (isOpen) import("./chat.js").then((chat) => chat.open());
  };
  new ResizeObserver(update).observe(pane);
  document.addEventListener("refreshed", () => pane.isConnected && update());
}
