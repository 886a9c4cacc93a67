// The line under the map: what is happening or what to do next, and the buttons for it.

import { aimOf, attackerIn } from "./aiming.js";
import { write } from "./elements.js";
import { between } from "./geometry.js";
import { metres, progressOf, say, statusOf, way, wayFrom } from "./wording.js";

function aboutCircle({ sketch, circled }) {
  const names = circled.map((token) => token.shortName).join(", ");
  return `${say("radius", { length: metres(sketch.radius) })} ${names || say("nobody")}`;
}

function aboutChosen(view) {
  const { chosen, origin } = view;
  const attacker = attackerIn(view);
  return [
    chosen.name,
    origin !== chosen && origin && wayFrom(origin, chosen.at),
    ...statusOf(chosen),
    chosen.movement !== null && say("movement", { length: metres(chosen.movement) }),
    view.map.isGm && attacker === chosen && say("tapTarget"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function hint(view, focused) {
  const { map, standing, tray } = view;
  if (focused?.matches(".movable")) return say("keysOnFace");
  if (focused?.matches(".map-ground")) return say("keysOnGround");
  if (tray.length && !standing.some((token) => token.mayMove)) return say("fromTray");
  if (map.isGm)
    return [map.light, say(standing.length ? "forGm" : "noOne")].filter(Boolean).join(" · ");
  const own = standing.find((token) => token.mayMove);
  if (own && own.sight !== null)
    return own.sight ? say("sees", { light: map.light, length: metres(own.sight) }) : say("blind");
  return own ? say("forPlayer") : "";
}

function textOf(view, focused) {
  const { moving, sketch, tool, chosen } = view;
  if (moving?.token.at) {
    const keys = moving.isByKeys ? ` · ${way(moving.token.at, moving.to)} · ${say("confirm")}` : "";
    return progressOf(moving).text + keys;
  }
  if (sketch?.radius) return aboutCircle(view);
  if (tool) return focused?.matches(".map-ground") ? say("keysWithTool") : say(tool);
  return chosen ? aboutChosen(view) : hint(view, focused);
}

export function drawStrip(strip, view) {
  const { map, chosen, tool, sketch, moving } = view;
  const [form, text] = ["form", "p"].map((each) => strip.querySelector(each));
  const asksLength =
    tool === "scale" && sketch && !sketch.isOpen && between(sketch.from, sketch.to);
  const shown = {
    aim: aimOf(view),
    takeOff: map.isGm && chosen?.mayMove && !(tool || moving || sketch),
    more: chosen?.more && !(tool || moving || sketch),
    moveBack: view.mayMoveBack && !(tool || moving || sketch || chosen),
    whole: tool.endsWith("cover"),
    putDown: tool,
  };
  for (const [name, isShown] of Object.entries(shown))
    strip.querySelector(`[data-do=${name}]`).hidden = !isShown;
  write(text, textOf(view, strip.parentElement.querySelector(":focus-visible")));
  const wasAsked = !form.hidden;
  form.hidden = !asksLength;
  text.hidden = Boolean(asksLength);
  if (asksLength && !wasAsked) {
    form.reset();
    form.elements.metres.focus();
  }
}

// The length of a move shows beside the face too, clear of the finger.
export function drawProgress(tag, { moving, camera }) {
  tag.hidden = !moving?.token.at;
  if (tag.hidden) return;
  const [{ text, isTooFar }, { x, y }] = [progressOf(moving), camera.toScreen(moving.to)];
  write(tag, text);
  tag.classList.toggle("bad", Boolean(isTooFar));
  const half = tag.offsetWidth / 2;
  tag.style.left = `${Math.max(half, Math.min(x, camera.view.width - half))}px`;
  tag.style.top = `${y > 80 ? y - 60 : y + 60}px`;
}
