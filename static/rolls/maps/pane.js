// Loads the map when its pane is first opened.

const pane = document.getElementById("map-pane");
const tab = document.querySelector(".pane-switch[data-pane=map]");
const map = () => document.getElementById("map");
let missed, isAwaited;

// Someone pointed while the map was closed: its tab says so, and the spot shows on opening it.
document.addEventListener("point", ({ detail }) => {
  if (pane.clientHeight || detail.scene !== map().dataset.scene) return;
  missed = detail;
  tab.dataset.count = "!";
});

// The GM who adds a map is shown it as soon as it comes.
function showNewMap() {
  if (!isAwaited || map().hidden) return;
  isAwaited = false;
  if (!pane.clientHeight) tab.click();
}
document.addEventListener("refreshed", showNewMap);
document.addEventListener("done", ({ target }) => {
  isAwaited = target.matches(".map-form");
  showNewMap();
});

new ResizeObserver(async () => {
  if (!pane.clientHeight || map().hidden) return;
  delete tab.dataset.count;
  await (await import("./loading.js")).load(pane);
  if (missed) document.dispatchEvent(new CustomEvent("point", { detail: missed }));
  missed = null;
}).observe(pane);
