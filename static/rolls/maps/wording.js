// The map's words, which the board carries in the reader's language.

import { bearing, between, wholeMetres } from "./geometry.js";

const format = new Intl.NumberFormat(document.documentElement.lang);

export function say(key, values = {}) {
  const text = document.getElementById("map-words").dataset[key];
  return text.replace(/\{(\w+)\}/g, (_whole, name) => values[name]);
}

export const metres = (length) => `${format.format(length)} m`;

// Such as “12 m north-east”.
export function way(from, to) {
  const length = wholeMetres(between(from, to));
  if (!length) return metres(0);
  return `${metres(length)} ${say("bearings").split(",")[bearing(from, to)].trim()}`;
}

export function wayFrom({ at, shortName: name }, to) {
  return say(wholeMetres(between(at, to)) ? "from" : "beside", { way: way(at, to), name });
}

export const statusOf = (token) =>
  [token.hasTurn && say("hasTurn"), token.isHidden && say("hidden"), ...token.conditions].filter(
    Boolean,
  );

// How far a move has gone, against the mover's movement.
export function progressOf({ token, to }) {
  const [gone, most] = [wholeMetres(between(token.at ?? to, to)), token.movement];
  if (most === null) return { text: metres(gone) };
  const text = say(gone > most ? "tooFar" : "moved", { gone, most, over: gone - most });
  return { text, isTooFar: gone > most };
}
