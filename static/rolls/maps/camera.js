// Which part of the map is in view, and how large.

import { clamp } from "./geometry.js";

const MARGIN_PX = 20; // room for a face on the map's edge
const CLOSEST_PX_A_METRE = 80;

export class Camera {
  scale = 1; // pixels a metre
  left = 0;
  top = 0;
  isFitted = true; // until its reader pans or zooms
  map = { width: 1, height: 1 };
  view = { width: 0, height: 0 };

  toScreen = ({ x, y }) => ({ x: this.left + x * this.scale, y: this.top + y * this.scale });
  toMap = ({ x, y }) => ({ x: (x - this.left) / this.scale, y: (y - this.top) / this.scale });

  get centre() {
    return { x: this.view.width / 2, y: this.view.height / 2 };
  }

  get fittingScale() {
    const along = (side) => Math.max(this.view[side] - 2 * MARGIN_PX, 1) / this.map[side];
    return Math.min(along("width"), along("height"));
  }

  fit() {
    this.scale = this.fittingScale;
    this.left = (this.view.width - this.map.width * this.scale) / 2;
    this.top = (this.view.height - this.map.height * this.scale) / 2;
    this.isFitted = true;
  }

  // A map that was given another scale stays as it is on the screen.
  show({ width, height }) {
    this.scale *= this.map.width / width;
    this.map = { width, height };
  }

  // Takes the size of the view. With `holdsStill`, nothing moves on the screen.
  frame(view, holdsStill) {
    const [wider, taller] = [view.width - this.view.width, view.height - this.view.height];
    this.view = view;
    if (holdsStill) return;
    if (this.isFitted) this.fit();
    else if (wider) this.pan(wider / 2, taller / 2);
  }

  // The middle of the view stays over the map, so the map cannot be lost.
  pan(dx, dy) {
    const { x, y } = this.centre;
    this.left = clamp(this.left + dx, x - this.map.width * this.scale, x);
    this.top = clamp(this.top + dy, y - this.map.height * this.scale, y);
    this.isFitted = false;
  }

  zoom(factor, around = this.centre) {
    const [spot, least] = [this.toMap(around), this.fittingScale];
    if (this.scale * factor <= least) return this.fit();
    this.scale = Math.min(this.scale * factor, Math.max(CLOSEST_PX_A_METRE, 4 * least));
    const now = this.toScreen(spot);
    this.pan(around.x - now.x, around.y - now.y);
  }

  // Pans no further than is needed to have a spot in view.
  reveal(spot) {
    const { x, y } = this.toScreen(spot);
    const beyond = (at, length) => clamp(at, MARGIN_PX, length - MARGIN_PX) - at;
    const [dx, dy] = [beyond(x, this.view.width), beyond(y, this.view.height)];
    if (Math.hypot(dx, dy) > 1) this.pan(dx, dy);
  }
}
