// Spots are `{x, y}`, in metres from the map's top left, or in pixels on the screen.

export const between = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const middle = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
export const tenths = (value) => Math.round(value * 10) / 10;

export const onMap = ({ x, y }, { width, height }) => ({
  x: Math.min(tenths(Math.max(x, 0)), width),
  y: Math.min(tenths(Math.max(y, 0)), height),
});

export const rectangle = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

// One of the eight points of the compass, clockwise from 0 for north.
export const bearing = (from, to) =>
  (Math.round(Math.atan2(to.x - from.x, from.y - to.y) / (Math.PI / 4)) + 8) % 8;

// The first of 1, 2, 5, 10, 20… that is at least this long.
export function roundLength(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((each) => each * power).find((each) => each >= least);
}

// Distances are rounded up, as the server rounds them.
export const wholeMetres = (length) => Math.max(Math.ceil(length - 0.005), 0);
