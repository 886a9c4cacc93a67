// The spots that people point at. Each shows for a few seconds, with the person's name.

import { element, standAt } from "./elements.js";
import { clamp } from "./geometry.js";

const SHOWN_MS = 6000;
const EDGE_PX = 24;
const pointers = new Map(); // by seat

export function addPointer(layer, { seat, name, x, y }) {
  const mark = element("div", "map-pointer", element("span", "", name));
  pointers.get(seat)?.mark.remove();
  pointers.set(seat, { mark, at: { x, y } });
  layer.append(mark);
  setTimeout(() => mark.remove(), SHOWN_MS);
}

// A spot that is out of view shows at the nearest edge.
export function drawPointers(camera) {
  for (const { mark, at } of pointers.values()) {
    const [{ x, y }, { width, height }] = [camera.toScreen(at), camera.view];
    const isInView = x === clamp(x, 0, width) && y === clamp(y, 0, height);
    const inside = (value, most) => (isInView ? value : clamp(value, EDGE_PX, most - EDGE_PX));
    standAt(mark, { x: inside(x, width), y: inside(y, height) });
    mark.classList.toggle("afar", !isInView);
  }
}
