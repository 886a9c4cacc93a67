// What the keyboard does on the board. On a face the arrows move it, and elsewhere they pan.

import { onMap, roundLength } from "./geometry.js";
import { stretch, useAt } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
const PAN_PX = 20;
const STEPS_ACROSS = 200; // a step is a metre, or more on a map wider than this

export function watchKeys(board, ground, view) {
  const { camera } = view;

  function step(token, dx, dy) {
    const length = roundLength(Math.max(view.map.width / STEPS_ACROSS, 1));
    const from = view.moving?.to ?? token.at;
    const to = onMap({ x: from.x + dx * length, y: from.y + dy * length }, view.map);
    camera.reveal(to);
    view.change({ moving: { token, to, isByKeys: true } });
  }

  function pan(dx, dy) {
    camera.pan(-dx * PAN_PX, -dy * PAN_PX);
    if (view.sketch?.isOpen) stretch(view, view.sketch.from, view.spotAt(camera.centre));
    view.draw();
  }

  // Returns what the key does here, if anything.
  function actionOf({ key, target, shiftKey }) {
    const [token, way] = [view.tokenAt(target), ARROWS[key]?.map((n) => (shiftKey ? 5 * n : n))];
    if (way && token?.mayMove) return () => step(token, ...way);
    if (way && !board.matches(".as-list")) return () => pan(...way);
    if (key in ZOOMS) return () => view.zoom(ZOOMS[key]);
    if (key === "Delete" && token?.mayMove && view.map.isGm) return () => view.takeOff(token);
    if (key !== "Enter") return;
    if (view.moving?.isByKeys) return () => view.move(token, view.moving.to);
    if (view.tool && target === ground) return () => useAt(view, view.spotAt(camera.centre));
  }

  ground.addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });

  ground.addEventListener("focusin", ({ target }) => {
    const token = view.tokenAt(target);
    if (token && target.matches(":focus-visible")) camera.reveal(token.at);
    view.draw();
  });
  // Not at once, since a face also loses the focus while the board is being drawn without it.
  ground.addEventListener("focusout", () =>
    queueMicrotask(() => view.change(view.moving?.isByKeys ? { moving: null } : {})),
  );
}
