// Puts the board together: it draws the view, follows the live page, and works the buttons.

import { keepFocus } from "../../site/focus.js";
import { aim, aimOf } from "./aiming.js";
import { write } from "./elements.js";
import { drawFaces, sortByDistance } from "./faces.js";
import { watchKeys } from "./keys.js";
import { lookAt } from "./looks.js";
import { drawGround, drawMarks } from "./marks.js";
import { addPointer, drawPointers } from "./pointing.js";
import { drawProgress, drawStrip } from "./strip.js";
import { setScale } from "./tools.js";
import { watchTouch } from "./touch.js";
import { drawTray, placeInView } from "./tray.js";
import { View } from "./view.js";
import { say, wayFrom } from "./wording.js";

export function setUp(board, { isAtTheTable, isPretending }) {
  const part = (name) => board.querySelector(`.map-${name}`);
  const [ground, faces] = [part("ground"), part("faces")];
  const view = new View(draw, { isAtTheTable, isPretending });

  function draw() {
    if (!view.map) return;
    view.settle();
    if (!ground.offsetWidth) return;
    drawTray(part("tray"), view);
    drawStrip(part("strip"), view);
    drawGround(ground, view);
    view.drawnAt = drawFaces(faces, view);
    drawMarks(ground, view, view.drawnAt);
    drawProgress(part("progress"), view);
    drawPointers(view.camera);
    board.dataset.tool = view.tool;
    for (const button of board.querySelectorAll("[data-tool][aria-pressed]"))
      button.setAttribute("aria-pressed", button.dataset.tool === view.tool);
    keepFocus();
  }

  function measure() {
    const { offsetWidth: width, offsetHeight: height } = ground;
    if (width) view.camera.frame({ width, height }, view.isBusy);
    const isInView = width && !document.hidden && !isPretending;
    lookAt(isInView ? view.map?.address : undefined, (ghosts) => view.change({ ghosts }));
    draw();
  }

  function follow() {
    const scene = view.map?.scene;
    view.read();
    if (view.map?.scene !== scene) stopDrag();
    board.hidden = !view.map;
    if (!view.map) toggle("full", false);
    measure();
  }

  function toggle(name, isOn) {
    const isNow = board.classList.toggle(name, isOn);
    board.querySelector(`[data-toggles=${name}]`).setAttribute("aria-pressed", isNow);
    ground.scrollTo(0, 0);
  }

  function takeUp(tool, event) {
    toggle("as-list", false);
    view.change({ tool: tool === view.tool ? "" : tool, sketch: null });
    if (view.tool && !event.detail) ground.focus();
  }

  const doings = {
    zoomIn: () => view.zoom(1.5),
    zoomOut: () => view.zoom(1 / 1.5),
    aim: () => aim(view, aimOf(view)),
    takeOff: () => view.takeOff(view.chosen),
    more: () => htmx.ajax("get", view.chosen.more, "#dialog"),
    moveBack: () => view.moveBack(),
    placeAll: () => placeInView(view, view.tray),
    whole() {
      const isHarmless = view.tool === "cover" && !view.map.covers.length;
      if (isHarmless || confirm(say(`${view.tool}All`))) view.send(view.tool);
    },
    putDown: () => view.change({ tool: "", sketch: null }),
    edit: () => htmx.ajax("get", `${view.map.address}edit/`, "#dialog"),
  };

  const stopDrag = watchTouch(board, ground, view);
  watchKeys(board, ground, view);
  board.addEventListener("click", (event) => {
    const { tool, toggles, do: doing } = event.target.closest("button")?.dataset ?? {};
    if (tool) takeUp(tool, event);
    if (doing) doings[doing]();
    if (toggles) toggle(toggles);
    if (toggles === "as-list") {
      sortByDistance(faces, view);
      doings.putDown();
    }
  });
  board.addEventListener("submit", (event) => {
    event.preventDefault();
    setScale(view, event.target.elements.metres.valueAsNumber);
  });
  board.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (!(view.moving || view.tool || view.sketch || view.chosen)) toggle("full", false);
    view.rest();
    draw();
  });
  // The browser scrolls to a face that takes the focus, but here only the camera moves.
  ground.addEventListener("scroll", () => board.matches(".as-list") || ground.scrollTo(0, 0));

  document.addEventListener("point", ({ detail }) => {
    if (detail.scene !== view.map?.scene) return;
    addPointer(part("pointers"), detail);
    const where = view.origin ? wayFrom(view.origin, detail) : "";
    write(part("news"), `${say("points", detail)} ${where}`);
    draw();
  });
  document.addEventListener("attacked", () => toggle("full", false));
  document.addEventListener("refreshed", follow);
  document.addEventListener("visibilitychange", measure);
  addEventListener("pagehide", () => lookAt(undefined, () => {}));
  new ResizeObserver(measure).observe(ground);
  if (isPretending)
    board.querySelectorAll(".menu, [data-tool=point]").forEach((each) => each.remove());
  follow();
}
