// All but the faces: the ground, its covered parts, the fog, and what is being drawn.

import { element, keepInStep, shape, standAt, write } from "./elements.js";
import { portraitOf } from "./faces.js";
import { between, rectangle, roundLength } from "./geometry.js";
import { metres } from "./wording.js";

const LEAST_SQUARE_PX = 28;

const line = (name, a, b) => shape("line", { class: name, x1: a.x, y1: a.y, x2: b.x, y2: b.y });
const circle = (name, { x, y }, r) => shape("circle", { class: name, cx: x, cy: y, r });
const box = (name, a, b) => shape("rect", { class: name, ...rectangle(a, b) });

export function drawGround(ground, { map, camera }) {
  const [sheet, bar] = [".map-sheet", ".map-bar"].map((each) => ground.querySelector(each));
  const [image, square] = [sheet.firstElementChild, roundLength(LEAST_SQUARE_PX / camera.scale)];
  standAt(sheet, camera.toScreen({ x: 0, y: 0 }));
  sheet.style.width = `${map.width * camera.scale}px`;
  sheet.style.height = `${map.height * camera.scale}px`;
  ground.style.setProperty("--square", `${square * camera.scale}px`);
  write(bar, metres(square));
  image.hidden = !map.picture;
  image.alt = map.description;
  if (map.picture && image.getAttribute("src") !== map.picture) image.src = map.picture;
}

// Outside everyone's sight the ground is dimmed. The server has left out whoever stands there.
function fog({ map, camera, standing }) {
  const own = standing.filter((token) => token.isOwn);
  if (map.isGm || !own.length || own.some(({ sight }) => sight === null)) return [];
  const corners = [
    { x: 0, y: 0 },
    { x: map.width, y: map.height },
  ].map(camera.toScreen);
  const all = rectangle(...corners);
  const ranges = (name) =>
    own.map(({ at, sight }) => circle(name, camera.toScreen(at), sight * camera.scale));
  return [
    shape("mask", { id: "map-sight" }, shape("rect", { ...all, fill: "#fff" }), ...ranges("")),
    shape("rect", { ...all, class: "map-fog", mask: "url(#map-sight)" }),
    ...ranges("map-range"),
  ];
}

function covers({ map, camera }) {
  const corners = ([left, top, right, bottom]) =>
    [
      { x: left, y: top },
      { x: right, y: bottom },
    ].map(camera.toScreen);
  const parts = map.covers.map((each) => box("", ...corners(each)));
  const look = { class: map.isGm ? "map-covers thin" : "map-covers", fill: "url(#map-hatch)" };
  return shape("g", look, ...parts);
}

// A face that made room for another is tied to the spot where it really stands.
function stems({ camera, standing }, drawnAt) {
  return standing.flatMap(({ id, at }) => {
    const [spot, face] = [camera.toScreen(at), drawnAt.get(id)];
    return between(spot, face) > 1
      ? [line("map-stem", spot, face), circle("map-stem", spot, 2)]
      : [];
  });
}

function move({ camera, moving }) {
  if (!moving?.token.at) return [];
  const [from, to] = [moving.token.at, moving.to].map(camera.toScreen);
  const reach = (moving.token.movement ?? 0) * camera.scale;
  return [circle("map-reach", from, reach), line("map-drawn", from, to)];
}

function sketched({ camera, sketch }) {
  if (!sketch) return [];
  const [from, to] = [sketch.from, sketch.to].map(camera.toScreen);
  const outline = {
    circle: () => circle("map-drawn area", from, sketch.radius * camera.scale),
    box: () => box("map-drawn area", from, to),
    line: () => line("map-drawn", from, to),
  }[sketch.outline];
  return [outline(), circle("map-drawn", from, 2)];
}

export function drawMarks(ground, view, drawnAt) {
  const { camera, standing, ghosts, chosen, map } = view;
  const moved = standing.filter(({ id }) => ghosts[id]);
  const was = ({ id }) => camera.toScreen(ghosts[id]);
  const seer = map.isGm && chosen?.at && chosen.sight ? [chosen] : [];
  const [lower, upper] = ground.querySelectorAll(".map-marks");
  lower.replaceChildren(
    covers(view),
    ...fog(view),
    ...seer.map(({ at, sight }) => circle("map-range", camera.toScreen(at), sight * camera.scale)),
    ...moved.map((token) => line("map-trail", was(token), drawnAt.get(token.id))),
    ...stems(view, drawnAt),
    ...move(view),
  );
  upper.replaceChildren(...sketched(view));
  const fill = (item, token) =>
    item.replaceChildren(element("span", "map-disc", portraitOf(token)));
  keepInStep(ground.querySelector(".map-ghosts"), moved, "span", fill).forEach((item, n) =>
    standAt(item, was(moved[n])),
  );
}
