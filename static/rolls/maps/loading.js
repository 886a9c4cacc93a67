// Fills the table's pane with the board from the map's own page.

import { toast } from "../../site/forms.js";
import { fetchElements } from "../talk/following.js";
import { setUp } from "./board.js";

let loading;

// A failed load is tried again on the next opening.
export function load(pane) {
  loading ??= fill(pane);
  return loading;
}

async function fill(pane) {
  const parts = await fetchElements(document.getElementById("map").dataset.address, {});
  const [style, board] = ["map-style", "map-board"].map((id) => within(parts ?? [], `#${id}`));
  if (!board) {
    loading = null;
    return toast(document.body.dataset.unreachable, "bad");
  }
  await new Promise((resolve) => {
    style.onload = style.onerror = resolve;
    document.head.append(style);
  });
  // On a phone the pane hides the story, where an attack's result and its next step are.
  document.addEventListener("attacked", () => {
    if (!document.getElementById("story-pane").clientHeight)
      document.querySelector(".pane-switch[data-pane=map]").click();
  });
  pane.lastElementChild.replaceWith(board);
  setUp(board, { isAtTheTable: true, isPretending: "pretending" in pane.dataset });
}

const within = (parts, selector) =>
  parts.map((part) => (part.matches(selector) ? part : part.querySelector(selector))).find(Boolean);
