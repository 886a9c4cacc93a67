// The table's frame: one pane at a time on a small screen, folded panels, and the scene that rolls land in.

import { drafts } from "./drafts.js";

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };
const main = document.getElementById("main");
const dialog = document.getElementById("dialog");
const switches = [...document.querySelectorAll(".pane-switch")];
const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
const here = () => document.querySelector("[data-here]")?.dataset.here;
let dialogScene;

function showPane(name) {
  main.dataset.pane = name;
  switches.forEach((each) => each.setAttribute("aria-expanded", each.dataset.pane === name));
}
for (const each of switches) {
  each.addEventListener("click", () =>
    showPane(main.dataset.pane === each.dataset.pane ? "" : each.dataset.pane),
  );
}
main.addEventListener(
  "click",
  ({ target }) => target.closest("a[href^='#entry-']") && showPane(""),
);

// A dialog keeps the scene in which it was opened, whatever opens or closes behind it.
document.body.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!dialog.open) dialogScene = here();
  if (dialogScene && !detail.formData.has("scene")) detail.formData.set("scene", dialogScene);
});

// Live content does not read the clock, so the page says how long ago.
function update() {
  for (const time of document.querySelectorAll("time[data-ago]")) {
    const passed = Date.now() - new Date(time.dateTime);
    const [unit, length] = Object.entries(UNITS).find(([, each]) => passed >= each) ?? [
      "minute",
      UNITS.minute,
    ];
    time.textContent = words.format(-Math.max(Math.floor(passed / length), 1), unit);
  }
  const waiting = document.querySelectorAll("#waiting .rows > li").length;
  if (waiting) switches[1].dataset.count = waiting;
  else delete switches[1].dataset.count;
}
document.addEventListener("refreshed", update);
setInterval(update, UNITS.minute);
update();

for (const panel of document.querySelectorAll("details.panel[open]")) {
  panel.open = !drafts.read(`folded ${panel.id}`);
  panel.addEventListener("toggle", () => drafts.write(`folded ${panel.id}`, !panel.open));
}

// "Show more" comes back to its own list.
const linked = document.getElementById(location.hash.slice(1));
const pane = linked?.closest(".pane");
if (pane) {
  showPane(pane.id.replace("-pane", ""));
  linked.scrollIntoView();
}
