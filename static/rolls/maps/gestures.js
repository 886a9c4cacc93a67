// Turns fingers and the mouse into taps, drags and pinches.

import { between, middle } from "./geometry.js";

const SLOP_PX = 6; // a finger that moves less than this has only tapped

// `grab(target, at)` is called as a drag begins. It returns the drag's `move(at)`, and perhaps
// `drop(at)` and `cancel()`, or nothing where no drag begins. Spots are measured from the corner of
// `ground`. A tap is left to the browser's click, which a keyboard and a screen reader also send.
// Returns a function that calls off the drag under way.
export function watchGestures(area, ground, { grab, pinch }) {
  const fingers = new Map();
  let press, drag;
  let hasDragged = false;

  function begin(event) {
    if (event.button) return;
    if (event.isPrimary) {
      fingers.clear();
      hasDragged = false;
    }
    fingers.set(event.pointerId, spotOf(event, ground));
    stop();
    if (fingers.size === 1) press = { target: event.target, at: spotOf(event, ground) };
  }

  function move(event) {
    const [before, at] = [fingers.get(event.pointerId), spotOf(event, ground)];
    if (!before) return;
    fingers.set(event.pointerId, at);
    const other = [...fingers.values()].find((each) => each !== at);
    if (other) {
      hasDragged = true;
      const factor = between(at, other) / between(before, other) || 1;
      return pinch?.(factor, middle(before, other), middle(at, other));
    }
    if (press && between(press.at, at) > SLOP_PX) {
      drag = grab(press.target, press.at);
      press = null;
      hasDragged = Boolean(drag);
      if (drag) area.setPointerCapture(event.pointerId);
    }
    drag?.move(at);
  }

  function end(event) {
    if (!fingers.delete(event.pointerId)) return;
    const ended = event.type === "pointerup" && drag;
    if (ended) drag = null;
    stop();
    ended?.drop?.(spotOf(event, ground));
  }

  function stop() {
    drag?.cancel?.();
    press = drag = null;
  }

  area.addEventListener("pointerdown", begin);
  addEventListener("pointermove", move);
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);
  addEventListener("keydown", ({ key }) => key === "Escape" && stop());
  area.addEventListener("dragstart", (event) => event.preventDefault());
  area.addEventListener(
    "click",
    (event) => {
      if (hasDragged && event.detail) event.stopImmediatePropagation();
      hasDragged = false;
    },
    true,
  );
  return stop;
}

export function spotOf({ clientX, clientY }, ground) {
  const { left, top } = ground.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}
