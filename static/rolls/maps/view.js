// The map as one reader has it: what the server sent, and what they are doing on it.

import { Camera } from "./camera.js";
import { between, onMap, wholeMetres } from "./geometry.js";
import { readMap } from "./reading.js";
import { send } from "./sending.js";

const ECHO_MS = 5000; // how long a saved move waits to come back by the stream

export class View {
  camera = new Camera();
  map = null;
  ghosts = {}; // by id: where each stood at the last look
  tool = "";
  chosenId = null;
  moving = null; // the token, and the spot that it is being taken `to`
  sketch = null; // the circle, box or line that is being drawn
  drawnAt = new Map(); // by id: where each face is on the screen
  lastMove = null; // who this reader last moved, `from` where and `to` where
  sent = new Map(); // by id: moves that the server has not shown yet

  constructor(draw, { isAtTheTable, isPretending }) {
    Object.assign(this, { draw, mayAttack: isAtTheTable && !isPretending, mayMove: !isPretending });
  }

  change(values) {
    Object.assign(this, values);
    this.draw();
  }

  read() {
    const [before, map] = [this.map, readMap()];
    this.map = map;
    if (!map) return;
    this.camera.show(map);
    if (before?.scene !== map.scene) this.rest();
    if (before?.scene !== map.scene || (this.camera.isFitted && !this.isBusy)) this.camera.fit();
    if (before?.width !== map.width) this.ghosts = {};
    for (const token of map.tokens) {
      token.mayMove &&= this.mayMove;
      token.attack = this.mayAttack && token.attack;
      token.more = this.mayAttack && token.more;
      const [was, sent] = [
        before?.tokens.find(({ id }) => id === token.id),
        this.sent.get(token.id),
      ];
      if (was?.at && token.at && between(was.at, token.at)) delete this.ghosts[token.id];
      if (sent && token.at && between(sent, token.at) < 0.1) this.sent.delete(token.id);
    }
  }

  get isBusy() {
    return Boolean(this.moving || this.sketch?.isOpen);
  }

  rest() {
    Object.assign(this, { tool: "", chosenId: null, sketch: null, moving: null, lastMove: null });
  }

  // Derives what the parts of the board are drawn from.
  settle() {
    const { map, moving, sent, sketch } = this;
    const tokens = map.tokens.map((token) => ({ ...token, at: sent.get(token.id) ?? token.at }));
    const lifted = tokens.filter(({ id, at }) => !at && id === moving?.token.id);
    this.tray = tokens.filter(({ at, mayMove }) => mayMove && !at);
    this.standing = [
      ...tokens.filter(({ at }) => at),
      ...lifted.map((token) => ({ ...token, at: moving.to })),
    ];
    const find = (test) => this.standing.find(test);
    this.chosen = find(({ id }) => id === this.chosenId);
    this.origin = map.isGm
      ? (this.chosen ?? find((each) => each.hasTurn))
      : (find((each) => each.isOwn && each === this.chosen) ?? find((each) => each.isOwn));
    this.circled = this.standing.filter(
      ({ at }) => sketch?.radius && wholeMetres(between(sketch.from, at)) <= sketch.radius,
    );
  }

  zoom(factor) {
    this.camera.zoom(factor);
    this.draw();
  }

  tokenAt(target) {
    const id = target.closest("li")?.dataset.id;
    return [...this.standing, ...this.tray].find((token) => token.id === id);
  }

  spotAt(pixel) {
    return onMap(this.camera.toMap(pixel), this.map);
  }

  send(action, fields) {
    return send(`${this.map.address}${action}/`, fields);
  }

  // Shows the move at once. If it is refused, the face goes back.
  async move({ id, at }, to) {
    this.sent.set(id, to);
    this.change({ moving: null, lastMove: at && { id, from: at, to } });
    const forget = () => this.sent.get(id) === to && this.sent.delete(id) && this.draw();
    if (await this.send("move", { thing: id, ...to })) setTimeout(forget, ECHO_MS);
    else forget();
  }

  // The last move can be taken back while its face still stands where it was put.
  get mayMoveBack() {
    const token = this.standing.find(({ id }) => id === this.lastMove?.id);
    return token?.mayMove && between(token.at, this.lastMove.to) < 0.1;
  }

  moveBack() {
    this.move({ id: this.lastMove.id }, this.lastMove.from);
  }

  takeOff({ id }) {
    this.sent.delete(id);
    this.send("take-off", { thing: id });
    this.change({ chosenId: null });
  }
}
