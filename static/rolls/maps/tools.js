// What each tool does with two spots, whether they come from one drag, two taps or the keyboard.

import { aim, aimOf } from "./aiming.js";
import { between, rectangle } from "./geometry.js";

function covering(action) {
  return {
    outline: "box",
    finish(view, { from, to }) {
      const { x, y, width, height } = rectangle(from, to);
      const [right, bottom] = [Math.max(from.x, to.x), Math.max(from.y, to.y)];
      if (width && height) view.send(action, { left: x, top: y, right, bottom });
      view.change({ sketch: null });
    },
  };
}

const TOOLS = {
  circle: {
    outline: "circle",
    // An empty circle waits for a tap on Aim, since it may only have been a measure.
    finish(view) {
      view.change({ tool: "" });
      const aimed = aimOf(view);
      if (aimed && view.circled.some((token) => token !== aimed.attacker)) aim(view, aimed);
    },
  },
  cover: covering("cover"),
  uncover: covering("uncover"),
  // The line stays until its length is typed.
  scale: { outline: "line", finish: (view) => view.draw() },
};

export const draws = (tool) => tool in TOOLS;

export function stretch(view, from, to) {
  const { outline } = TOOLS[view.tool];
  const radius = outline === "circle" && Math.max(Math.round(between(from, to)), 1);
  view.change({ sketch: { outline, from, to, radius, isOpen: true } });
}

export function finish(view, from, to) {
  stretch(view, from, to);
  view.sketch.isOpen = false;
  TOOLS[view.tool].finish(view, view.sketch);
}

// A tap, or Enter, with a tool in hand.
export function useAt(view, spot) {
  if (view.tool === "point") {
    view.send("point", spot);
    view.change({ tool: "" });
  } else if (view.sketch?.isOpen) finish(view, view.sketch.from, spot);
  else stretch(view, spot, spot);
}

export async function setScale(view, metres) {
  const { from, to } = view.sketch;
  const width = (view.map.width * metres) / between(from, to);
  if (await view.send("scale", { width: width.toFixed(2) }))
    view.change({ tool: "", sketch: null });
}
