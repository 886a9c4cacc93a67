// What fingers and the mouse do on the board.

import { aim, atFace, isAimedByATap } from "./aiming.js";
import { spotOf, watchGestures } from "./gestures.js";
import { draws, finish, stretch, useAt } from "./tools.js";
import { placeInView } from "./tray.js";

export function watchTouch(board, ground, view) {
  const { camera } = view;
  const isList = () => board.matches(".as-list");

  function pan(start) {
    let last = start;
    return {
      move(at) {
        camera.pan(at.x - last.x, at.y - last.y);
        last = at;
        view.draw();
      },
    };
  }

  // A face keeps its place under the finger. One from the tray is taken by its middle.
  function carry(token, start) {
    const held = view.drawnAt.get(token.id) ?? start;
    const spot = ({ x, y }) => view.spotAt({ x: x + held.x - start.x, y: y + held.y - start.y });
    const cancel = () => view.change({ moving: null });
    return {
      move: (at) => view.change({ moving: { token, to: spot(at) } }),
      drop: (at) =>
        !token.at && at.y > camera.view.height ? cancel() : view.move(token, spot(at)),
      cancel,
    };
  }

  function sketch(start) {
    const from = view.spotAt(start);
    const withTool = (use) => (at) => draws(view.tool) && use(view, from, view.spotAt(at));
    return {
      move: withTool(stretch),
      drop: withTool(finish),
      cancel: () => view.change({ sketch: null }),
    };
  }

  function grab(target, start) {
    const [token, isOnGround] = [view.tokenAt(target), ground.contains(target)];
    if (isList()) return;
    if (isOnGround && draws(view.tool)) return sketch(start);
    if (token?.mayMove) return carry(token, start);
    return isOnGround ? pan(start) : undefined;
  }

  function pinch(factor, from, to) {
    if (isList()) return;
    camera.pan(to.x - from.x, to.y - from.y);
    camera.zoom(factor, to);
    view.draw();
  }

  // After a key, the arrows move the face on from where it was put.
  function place(token, { detail }) {
    placeInView(view, [token]);
    if (!detail) ground.querySelector(`[data-id="${token.id}"] > .map-face`).focus();
  }

  function tap(event) {
    const token = view.tokenAt(event.target);
    if (!ground.contains(event.target)) return token && place(token, event);
    if (view.tool) {
      const isAtAFace = token && (view.tool === "circle" || !event.detail);
      return useAt(view, isAtAFace ? token.at : view.spotAt(spotOf(event, ground)));
    }
    if (token && isAimedByATap(view, token)) return aim(view, atFace(view, token));
    view.change({ chosenId: token === view.chosen ? null : token?.id, sketch: null });
  }

  const stopDrag = watchGestures(board, ground, { grab, pinch });
  board.addEventListener("click", tap);
  ground.addEventListener(
    "wheel",
    (event) => {
      if (isList()) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 32 : 1);
      camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), spotOf(event, ground));
      view.draw();
    },
    { passive: false },
  );
  return stopDrag;
}
