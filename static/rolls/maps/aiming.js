// Opens the attack dialog from the map.

const dialog = document.getElementById("dialog");

// Whom this seat attacks with: the chosen one, or else one of theirs, first if it has the turn.
export function attackerIn({ map, standing, chosen }) {
  const armed = standing.filter((token) => token.attack);
  if (map.isGm) {
    const npcs = armed.filter((token) => token.kind === "npc");
    return npcs.includes(chosen) ? chosen : npcs.find((token) => token.hasTurn);
  }
  return armed.includes(chosen) ? chosen : (armed.find((token) => token.hasTurn) ?? armed[0]);
}

// A tap aims at the other side. A GM's does so only after a tap on the attacker, since a GM also
// taps faces to manage them.
export function isAimedByATap(view, token) {
  const attacker = attackerIn(view);
  if (!attacker || token.kind === attacker.kind || token.state) return false;
  return !view.map.isGm || (attacker === view.chosen && token.kind === "player");
}

// Who would attack the drawn circle or the chosen face, and how to name that to the server.
// A GM may also throw for a player's character, by choosing it first.
export function aimOf(view) {
  const { sketch, chosen, moving, tool } = view;
  if (moving || tool) return null;
  const attacker = sketch && chosen?.attack ? chosen : attackerIn(view);
  if (attacker && sketch) return { attacker, query: { ...sketch.from, radius: sketch.radius } };
  return attacker && chosen && attacker !== chosen ? atFace(view, chosen) : null;
}

export const atFace = (view, { id }) => ({ attacker: attackerIn(view), query: { target: id } });

export function aim(view, { attacker, query }) {
  const listening = new AbortController();
  const finish = () => {
    view.rest();
    view.draw();
    document.dispatchEvent(new Event("attacked"));
  };
  document.body.addEventListener("done", finish, { signal: listening.signal });
  dialog.addEventListener("close", () => listening.abort(), { once: true });
  htmx.ajax("get", `${attacker.attack}?${new URLSearchParams(query)}`, dialog).then(() => {
    if (!dialog.open) listening.abort();
  });
}
