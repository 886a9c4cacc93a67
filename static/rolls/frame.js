// The table's frame: which pane is open, what waits behind the others, and the scene that rolls land in.

import { drafts } from "./drafts.js";

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };
const main = document.getElementById("main");
const dialog = document.getElementById("dialog");
const menu = document.getElementById("scene-menu");
const switches = [...document.querySelectorAll(".pane-switch")];
const wide = matchMedia("(min-width: 56.01rem)");
const { lang } = document.documentElement;
const words = new Intl.RelativeTimeFormat(lang);
const NOW = new Intl.RelativeTimeFormat(lang, { numeric: "auto" }).format(0, "second");
const here = () => document.querySelector("[data-here]")?.dataset.here;
const PINNED = `pinned ${location.pathname}`;
let dialogScene;

// With no name, a phone shows the story, and a wide screen the first pane beside it.
function showPane(asked) {
  const name = asked || (wide.matches ? "now" : "");
  main.dataset.pane = name;
  for (const each of switches) {
    const isOpen = each.dataset.pane === name;
    each.setAttribute("aria-expanded", isOpen);
    document.getElementById(`${each.dataset.pane}-pane`).classList.toggle("shown", isOpen);
  }
  // A phone gives the pane its whole screen, so each fighter is one tap away.
  if (!wide.matches) for (const side of main.querySelectorAll(".fight-side")) side.open = true;
  countWhatWaits();
  document.dispatchEvent(new CustomEvent("pane", { detail: name }));
}
// On a phone the panes share one step of the history, so Back leads to the story.
function choosePane(pane) {
  if (!wide.matches) {
    const isNewStep = !main.dataset.pane && history.state?.pane === undefined;
    const address = location.pathname + location.search;
    history[isNewStep ? "pushState" : "replaceState"]({ pane }, "", address);
  }
  showPane(pane);
}
addEventListener("popstate", () => wide.matches || showPane(history.state?.pane));
for (const each of switches) {
  const { pane } = each.dataset;
  each.addEventListener("click", () =>
    choosePane(main.dataset.pane === pane && !wide.matches ? "" : pane),
  );
}
wide.addEventListener("change", () => showPane(main.dataset.pane.replace("now", "")));
main.addEventListener("click", ({ target }) => {
  if (target.closest("a[href^='#entry-']")) showPane("");
  if (target.closest("#scene-menu a")) menu.open = false;
});

// On a phone, the Table tab leads back to the story, and the Chat tab opens its pane.
for (const name of ["table", "chat"]) {
  document.querySelector(`.tabs [data-name=${name}]`).addEventListener("click", (event) => {
    if (name === "table" && (wide.matches || !main.dataset.pane)) return;
    if (!document.getElementById("chat-pane")) return;
    event.preventDefault();
    choosePane(["table", main.dataset.pane].includes(name) ? "" : name);
  });
}

// A dialog keeps the scene in which it was opened, whatever opens or closes behind it.
document.body.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!dialog.open) dialogScene = here();
  if (dialogScene && !detail.formData.has("scene")) detail.formData.set("scene", dialogScene);
});

// While the first pane is closed, its tab counts what waits there, and a picture not yet seen.
function countWhatWaits() {
  const picture = document.getElementById("pinned")?.dataset.picture;
  const isOpen = main.dataset.pane === "now";
  if (picture && isOpen) drafts.write(PINNED, picture);
  const isNew = Boolean(picture) && drafts.read(PINNED) !== picture;
  const count = document.querySelectorAll("#waiting .rows > li").length + isNew;
  switches[0].dataset.count = isOpen ? "" : count || "";
}

// Live content does not read the clock, so the page says how long ago.
function sayHowLongAgo() {
  for (const time of document.querySelectorAll("time[data-ago]")) {
    const passed = Date.now() - new Date(time.dateTime);
    const [unit, length] = Object.entries(UNITS).find(([, each]) => passed >= each) ?? [];
    time.textContent = unit ? words.format(-Math.floor(passed / length), unit) : NOW;
  }
}
setInterval(sayHowLongAgo, UNITS.minute);
sayHowLongAgo();

document.addEventListener("refreshed", () => {
  sayHowLongAgo();
  countWhatWaits();
  // The open pane may have lost what it showed, such as a mission's briefing.
  if (main.querySelector(`.pane.shown > [id="${main.dataset.pane}"][hidden]`)) showPane("");
});

// "Show more" comes back to its own list.
const linked = document.getElementById(location.hash.slice(1));
showPane(linked?.closest(".pane")?.id.replace("-pane", "") ?? history.state?.pane);
menu.open = menu.contains(linked);
if (linked?.closest(".pane, .menu")) linked.scrollIntoView();
