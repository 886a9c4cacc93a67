// Gives one line to a deed with all its entries, and to a run of bookkeeping or of rulings.
// The other entries stay in their places, hidden, so that paging and read marks keep their order.
// rolls/log/line.py says what the attributes mean.

const hosts = new WeakMap();
const isSequel = (entry) => "clause" in entry.dataset;
const stands = (entry) => !entry.matches(".void");
const textOf = (entry) => entry.dataset.clause ?? entry.dataset.text;

const isProvisional = (entry) => "provisional" in entry.dataset;
// Damage that was rolled is told only until it is applied.
const toldOf = (entries) =>
  entries.filter(stands).filter((each, _, all) => !isProvisional(each) || each === all.at(-1));

// Returns the entry whose line tells this one.
export const lineOf = (entry) => (entry.hidden && hosts.get(entry)) || entry;

function groupsIn(log) {
  const groups = new Map();
  let last, run;
  for (const entry of log.querySelectorAll(":scope > :is(.entry, .briefing)")) {
    const { deed, run: kind, scene } = entry.dataset;
    if (!kind || kind !== last?.run || scene !== last.scene) run = entry;
    last = entry.dataset;
    // An 18 or a 3 is never folded into another's line.
    const key = deed && !(groups.has(deed) && entry.matches(".event")) ? deed : run;
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  return groups.values();
}

function sequelOf(host, told) {
  const { run, whom } = host.dataset;
  const isBrief = told.every((each) => [whom, undefined].includes(each.dataset.whom));
  const clauses = told.map((each) => (isBrief && each.dataset.brief) || textOf(each));
  const fresh = clauses.filter(
    (each) => each && !(run === "rulings" && each === host.dataset.text),
  );
  const between = run ? " · " : isBrief ? ", " : "; ";
  const first = run || host.querySelector(".gist-result") ? between : ": ";
  return fresh.length ? first + fresh.join(between) : "";
}

// An open line shows copies of its other entries' cards.
function showCards(host, others) {
  const shown = host.querySelector(".gist[open]") ? others : [];
  const mark = shown.map((each) => each.textContent).join();
  if ((host.querySelector(".cards")?.mark ?? "") === mark) return;
  host.querySelector(".cards")?.remove();
  if (!mark) return;
  const cards = Object.assign(document.createElement("div"), { className: "cards", mark });
  for (const each of shown) {
    const card = cards.appendChild(each.cloneNode(true));
    card.querySelector(".gist").remove();
    card.removeAttribute("id");
    card.hidden = false;
  }
  host.append(cards);
  htmx.process(cards);
}

export function joinLines(log) {
  for (const group of groupsIn(log)) {
    const standing = toldOf(group);
    const begins = (each) => each.dataset.run || !isSequel(each);
    const host = standing.find(begins) ?? standing[0] ?? group[0];
    const more = host.querySelector(".gist-more");
    if (!more) continue;
    const others = group.filter((each) => each !== host);
    for (const each of group) {
      if (each.hidden !== (each !== host)) each.hidden = each !== host;
      hosts.set(each, host);
    }
    for (const each of others) showCards(each, []);
    const sequel = sequelOf(
      host,
      standing.filter((each) => each !== host),
    );
    if (more.textContent !== sequel) more.textContent = sequel;
    showCards(host, others);
  }
}
