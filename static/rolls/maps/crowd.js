// Keeps a crowd readable: no face lies on another, and a name shows only where it has room.

import { between } from "./geometry.js";

// Spots round a centre, the nearest first, `step` apart.
function* rings({ x, y }, step) {
  yield { x, y };
  for (let ring = 1; ; ring++) {
    for (let n = 0; n < 6 * ring; n++) {
      const angle = (n * Math.PI) / (3 * ring);
      yield { x: x + ring * step * Math.cos(angle), y: y + ring * step * Math.sin(angle) };
    }
  }
}

const isFree = (spot, taken, gap) => taken.every((other) => between(spot, other) >= gap);

export function freeSpot(wanted, taken, gap) {
  for (const spot of rings(wanted, gap * 0.51)) if (isFree(spot, taken, gap)) return spot;
}

// Those that come first keep their own spot, and so does anyone who is in nobody's way.
export function spreadOut(spots, gap) {
  const taken = [];
  for (const spot of spots) if (isFree(spot, taken, gap)) taken.push(spot);
  return spots.map((spot) => {
    if (taken.includes(spot)) return spot;
    taken.push(freeSpot(spot, taken, gap));
    return taken.at(-1);
  });
}

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

// Says where each face's name goes: "below", "above", or "" where neither has room. One that is
// above keeps clear of the next face up, or it would be read as that face's.
export function placeNames(spots, names, side) {
  const taken = spots.map((spot) => ({ ...spot, width: side - 4, height: side - 4 }));
  return spots.map(({ x, y }, n) => {
    for (const [where, sign] of Object.entries({ below: 1, above: -1 })) {
      const box = { ...names[n], x, y: y + (sign * (side + names[n].height)) / 2 };
      const room = sign > 0 ? [box] : [box, { ...box, y: box.y - box.height }];
      if (taken.some((other) => room.some((each) => overlap(each, other)))) continue;
      taken.push(box);
      return where;
    }
    return "";
  });
}
