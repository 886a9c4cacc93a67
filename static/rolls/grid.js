// The squad's grid is one stop for Tab, and the arrow keys move within it.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const squad = document.getElementById("squad");
let stop;

function keepOneStop() {
  if (!stop?.isConnected) stop = squad.querySelector(".grid td a");
  for (const link of squad.querySelectorAll(".grid a")) link.tabIndex = link === stop ? 0 : -1;
}

squad.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".grid a")) return;
  stop = target;
  keepOneStop();
});

squad.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".grid :is(th, td)");
  if (!cell || !STEPS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, across] = STEPS[event.key];
  const row = cell.closest("table").rows[cell.parentElement.rowIndex + down];
  row?.cells[cell.cellIndex + across]?.querySelector("a")?.focus();
});

document.addEventListener("refreshed", keepOneStop);
keepOneStop();
