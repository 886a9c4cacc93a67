// Those who are not on the map yet.

import { freeSpot } from "./crowd.js";
import { element, keepInStep } from "./elements.js";
import { portraitOf } from "./faces.js";
import { onMap } from "./geometry.js";
import { say } from "./wording.js";

const APART_PX = 56;

function fill(button, token) {
  button.replaceChildren(portraitOf(token), element("span", "", token.shortName));
  button.className = token.isHidden ? "unseen" : "";
  button.setAttribute("aria-label", say("place", { name: token.name }));
}

export function drawTray(tray, view) {
  tray.hidden = !view.tray.length;
  tray.querySelector("[data-do=placeAll]").hidden = view.tray.length < 2;
  keepInStep(tray.querySelector("ul"), view.tray, "button", fill);
}

// Puts each on a free spot in view: the players' characters low, and the others high.
export function placeInView(view, tokens) {
  const { camera, map } = view;
  const taken = view.standing.map(({ at }) => at);
  const [top, bottom] = [0, camera.view.height].map((y) => view.spotAt({ ...camera.centre, y }));
  const gap = Math.min(
    APART_PX / camera.scale,
    (bottom.y - top.y) / (2 + Math.sqrt(tokens.length)),
  );
  for (const token of tokens) {
    const down = tokens.length === 1 ? 0.5 : token.kind === "player" ? 0.8 : 0.3;
    const wanted = { x: top.x, y: top.y + down * (bottom.y - top.y) };
    const free = freeSpot(wanted, taken, gap);
    taken.push(free);
    view.move(token, onMap(free, map));
  }
}
