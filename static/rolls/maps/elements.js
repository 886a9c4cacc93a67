// Makes the elements that the board draws.

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function standAt({ style }, { x, y }) {
  style.setProperty("--x", `${x}px`);
  style.setProperty("--y", `${y}px`);
}

// Writing the same text again would make a screen reader repeat it.
export function write(holder, text) {
  if (holder.textContent !== text) holder.textContent = text;
}

// Keeps one child of `list` for each token, and fills it again only when its looks change. A child
// is never moved or replaced, since that would take away its focus.
export function keepInStep(list, tokens, tag, fill) {
  const children = new Map([...list.children].map((child) => [child.dataset.id, child]));
  const kept = tokens.map((token) => {
    const child = children.get(token.id) ?? list.appendChild(newItem(token.id, tag));
    children.delete(token.id);
    if (child.looks !== token.looks) fill(child.firstChild, token);
    child.looks = token.looks;
    return child;
  });
  children.forEach((child) => child.remove());
  return kept;
}

function newItem(id, tag) {
  const item = element("li", "", element(tag, ""));
  item.dataset.id = id;
  return item;
}
