// What every page with the story needs for replies and reactions, and the way into the chat.

import "./quotes.js";
import "./reactions.js";
import "./tools.js";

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

  for (const each of [table, tab]) {
    each.addEventListener("click", (event) => {
      if (each === table && !pane.clientHeight) return;
      event.preventDefault();
      history.replaceState(null, "", location.pathname + location.search);
      toggle.click();
    });
  }
}
