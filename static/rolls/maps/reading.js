// Reads the map from its two live elements. The board is drawn apart from them, so that an update
// never touches what is under a finger.

const LONGEST_NAME = 16;

const numbers = (text) => text.trim().split(/\s+/).map(Number);
const metresOr = (text) => (text === undefined ? null : Number(text));

// Returns null where there is no map. A token that is not on the map has no `at`.
export function readMap() {
  const [map, spots] = ["map", "spots"].map((id) => document.getElementById(id));
  if (!map || map.hidden) return null;
  const lines = spots.textContent.split("\n").map((line) => line.trim().split(" "));
  const positions = new Map(lines.map(([id, x, y]) => [id, { x: Number(x), y: Number(y) }]));
  const { size, covers, pictureAt, ...rest } = map.dataset;
  const [width, height] = numbers(size);
  return {
    ...rest,
    picture: pictureAt,
    width,
    height,
    isGm: "gm" in rest,
    covers: covers.split(",").filter(Boolean).map(numbers),
    tokens: [...map.querySelectorAll("[data-id]")].map((each) => tokenOf(each, positions)),
  };
}

// A long name loses its last words, and never its number.
function shortened(name) {
  if (name.length <= LONGEST_NAME) return name;
  const [, stem, number = ""] = name.match(/^(.*?)( \d+)?$/);
  const start = [...stem].slice(0, LONGEST_NAME - number.length).join("");
  return `${start.replace(/(\S{4}) (\S{1,3} )*\S*$/, "$1").trim()}…${number}`;
}

function tokenOf(element, positions) {
  const { id, name, short, kind, is, state, conditions, movement, sight, attack } = element.dataset;
  return {
    id,
    name,
    kind,
    state,
    attack, // the address of its attack dialog, if this seat may attack with it
    more: element.dataset.more, // the address of an NPC's own dialog, for a GM
    shortName: shortened(short),
    conditions: conditions ? JSON.parse(conditions) : [],
    movement: metresOr(movement),
    sight: metresOr(sight),
    isHidden: is.includes("hidden"),
    isOwn: is.includes("own"),
    mayMove: is.includes("movable"),
    hasTurn: is.includes("up"),
    portrait: element.firstElementChild,
    looks: element.outerHTML, // differs when the face must be drawn again
    at: positions.get(id),
  };
}
