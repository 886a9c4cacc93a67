// Keeps the row of reactions under each post of the story up to date.

import { morph } from "../../site/live.js";
import { fetchElements, follow } from "./following.js";

const log = document.getElementById("log");
const { reactions } = document.getElementById("post-tools").dataset;
const waiting = new Map(); // by id: the rows whose post is not on the page yet

function placeRows() {
  for (const [id, row] of waiting) {
    const post = document.getElementById(id.replace("reactions", "entry"));
    if (!post) continue;
    waiting.delete(id);
    const [old, height] = [document.getElementById(id), log.scrollHeight];
    const isAtTheEnd = height - log.scrollTop - log.clientHeight < 40;
    const isAbove = post.getBoundingClientRect().bottom < log.getBoundingClientRect().top;
    if (old) morph(old, row);
    else post.after(row);
    htmx.process(old ?? row);
    if (isAtTheEnd || isAbove) log.scrollTop += log.scrollHeight - height;
  }
}

let check;
export function catchUp(known) {
  check ??= follow("reacted", known, async (since) => {
    const rows = await fetchElements(reactions, { since });
    for (const row of rows ?? []) waiting.set(row.id, row);
    placeRows();
    return rows;
  });
  check();
}

new MutationObserver(placeRows).observe(log, { childList: true });
