// The faces on the map. They are one list of buttons, which a screen reader reads as it is, and
// which the styles lay either on the ground or in rows.

import { placeNames, spreadOut } from "./crowd.js";
import { element, keepInStep, standAt, write } from "./elements.js";
import { between, clamp, wholeMetres } from "./geometry.js";
import { metres, say, statusOf, way, wayFrom } from "./wording.js";

const SIDE_PX = { least: 28, most: 48 };
const SIDE_METRES = 1.6;
const GAP_PX = 6;

export function portraitOf(token) {
  const portrait = token.portrait.cloneNode(true);
  portrait.dataset.kind = token.kind;
  return portrait;
}

function fill(button, token) {
  const badge = token.state ? "out" : token.isHidden ? "hidden" : token.conditions[0] && "ailing";
  const disc = element("span", "map-disc", portraitOf(token));
  const badges = document.getElementById("map-badges").content;
  if (badge) disc.append(badges.querySelector(`[data-badge=${badge}]`).cloneNode(true));
  const [condition = "", ...others] = token.conditions;
  const name = element(
    "span",
    "map-name",
    element("b", "", token.shortName),
    element("small", "", others.length ? `${condition} +${others.length}` : condition),
  );
  name.setAttribute("aria-hidden", "true");
  const told = element("span", "map-told", element("b", "", token.name), " ", element("span", ""));
  button.replaceChildren(disc, name, told);
  button.className = "map-face";
  button.nameSize = null;
  const { state, isHidden, isOwn, hasTurn, mayMove } = token;
  const marks = { out: state, unseen: isHidden, own: isOwn, up: hasTurn, movable: mayMove };
  for (const [mark, has] of Object.entries(marks)) button.classList.toggle(mark, Boolean(has));
}

function whereabouts(token, { origin, ghosts }) {
  const [x, y] = [token.at.x, token.at.y].map((each) => metres(Math.round(each)));
  const isApart = origin && origin.id !== token.id;
  const gone = ghosts[token.id] && wholeMetres(between(ghosts[token.id], token.at));
  return [
    isApart ? wayFrom(origin, token.at) : say("at", { x, y }),
    ...statusOf(token),
    ...(gone ? [say("hasMoved", { way: way(ghosts[token.id], token.at) })] : []),
  ].join(" · ");
}

// Returns the size of a face, and where on the screen each token's face is drawn.
export function drawFaces(list, view) {
  const { camera, standing, moving, chosen, circled } = view;
  const side = clamp(camera.scale * SIDE_METRES, SIDE_PX.least, SIDE_PX.most);
  const rank = ({ isOwn, hasTurn, kind, state }) =>
    4 * isOwn + 2 * hasTurn + (kind === "player") - Boolean(state);
  const items = new Map(
    keepInStep(list, standing, "button", fill).map((item) => [item.dataset.id, item]),
  );
  const tokens = [...standing].sort((a, b) => rank(b) - rank(a));
  const buttons = tokens.map(({ id }) => items.get(id).firstChild);
  for (const button of buttons) {
    const name = button.querySelector(".map-name");
    if (!button.nameSize?.width)
      button.nameSize = { width: name.offsetWidth, height: name.offsetHeight };
  }
  const spots = spreadOut(
    tokens.map(({ at }) => camera.toScreen(at)),
    side + GAP_PX,
  );
  const sizes = buttons.map(({ nameSize }) => nameSize);
  const names = placeNames(spots, sizes, side);
  list.parentElement.style.setProperty("--face", `${side}px`);
  tokens.forEach((token, n) => {
    const [button, isMoving] = [buttons[n], moving?.token.id === token.id];
    standAt(button, isMoving ? camera.toScreen(moving.to) : spots[n]);
    button.dataset.name = names[n];
    button.classList.toggle("moving", isMoving);
    button.classList.toggle("chosen", chosen?.id === token.id || circled.includes(token));
    write(button.querySelector(".map-told > span"), whereabouts(token, view));
  });
  return new Map(tokens.map(({ id }, n) => [id, spots[n]]));
}

export function sortByDistance(list, { standing, origin }) {
  const distance = ({ at }) => (origin ? between(origin.at, at) : at.y);
  for (const { id } of [...standing].sort((a, b) => distance(a) - distance(b)))
    list.append(list.querySelector(`[data-id="${id}"]`));
}
