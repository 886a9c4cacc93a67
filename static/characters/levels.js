// The builder's − and +, starting builds, points left, odds and specialties. Nothing here waits
// for the network: a change is an `input` event on the form, which saving.js also hears.

export const form = document.getElementById("builder");
const chances = JSON.parse(document.getElementById("level-chances")?.textContent ?? "[]");
const rows = [...form.querySelectorAll(".skill")];
export const reasons = [...form.querySelectorAll(".reason")];

export const fieldOf = (row, part) => form.elements[`${part}.${row.dataset.skill}`];
export const levelOf = (row) =>
  Math.trunc(Number(fieldOf(row, "skills")?.value ?? row.dataset.level)) || 0;
// Each group has its own range, prices and budget.
const scales = new Map(
  [...form.querySelectorAll("[data-prices]")].map((group) => {
    const { start, lowest, highest, prices, budget } = group.dataset;
    const range = { start: Number(start), lowest: Number(lowest), highest: Number(highest) };
    return [group, { ...range, prices: JSON.parse(prices), budget }];
  }),
);
const scaleOf = (row) => scales.get(row.closest("[data-prices]"));
const priceOf = (row, level) =>
  scaleOf(row).prices[level] ?? Math.max(level - scaleOf(row).start, 0);
const linesOf = (field) =>
  field.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export function write(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function showSpecialties(row, level) {
  const field = fieldOf(row, "specialties");
  if (!field) return;
  const named = linesOf(field);
  const slots = row.querySelector(".slots");
  slots.textContent = `${named.length}/${level}`;
  slots.className = `tag slots ${named.length > level ? "bad" : named.length < level ? "warn" : "good"}`;
  for (const chip of row.querySelectorAll("[data-specialty]")) {
    chip.setAttribute("aria-pressed", named.includes(chip.textContent));
  }
}

// Shows the price of the next level, unless that is one point.
function showNextPrice(row, level) {
  const hint = row.querySelector(".next-price");
  if (!hint) return;
  const price = level < scaleOf(row).highest ? priceOf(row, level + 1) - priceOf(row, level) : 0;
  hint.hidden = price < 2;
  hint.querySelector("b").textContent = price;
}

function showReason(row) {
  const level = levelOf(row);
  row.classList.toggle("bought", level !== Number(row.dataset.start));
  row.querySelector(".reason-level").textContent = level;
  showSpecialties(row, level);
}

function levelsIn(build) {
  const levels = JSON.parse(build);
  return rows.map((row) => [row, levels[row.dataset.skill] ?? scaleOf(row).start]);
}

function show() {
  for (const row of rows) {
    const level = levelOf(row);
    const { start, lowest, highest } = scaleOf(row);
    row.classList.toggle("bought", level !== start);
    row.querySelector('[data-step="-1"]')?.setAttribute("aria-disabled", level <= lowest);
    row.querySelector('[data-step="1"]')?.setAttribute("aria-disabled", level >= highest);
    row.querySelector(".chance")?.replaceChildren(level in chances ? `${chances[level]}%` : "");
    showNextPrice(row, level);
  }
  reasons.forEach(showReason);
  const noReasons = document.getElementById("no-reasons");
  if (noReasons) noReasons.hidden = Boolean(form.querySelector(".reason.bought"));
  for (const group of scales.keys()) {
    group.querySelector(".raised").textContent = [...group.querySelectorAll(".bought")]
      .map((row) => `${row.dataset.name}\u00a0${levelOf(row)}`)
      .join(" · ");
  }
  for (const build of form.querySelectorAll("[data-build]")) {
    const isTaken = levelsIn(build.dataset.build).every(([row, level]) => levelOf(row) === level);
    build.setAttribute("aria-pressed", isTaken);
  }
  form.querySelectorAll("[data-left]").forEach(showPointsLeft);
  for (const text of form.querySelectorAll("[data-option]")) {
    text.hidden =
      text.dataset.option !== text.closest("[data-choice]").querySelector("select").value;
  }
}

function showPointsLeft(pointsLeft) {
  const left = rows
    .filter((row) => scaleOf(row).budget === pointsLeft.dataset.left)
    .reduce(
      (points, row) => points - priceOf(row, levelOf(row)),
      Number(pointsLeft.dataset.points),
    );
  const text = String(left).replace("-", "−");
  if (pointsLeft.value !== text) pointsLeft.value = text;
  pointsLeft.classList.toggle("bad", left < 0);
  pointsLeft.classList.toggle("good", left === 0);
}

form.addEventListener("click", ({ target }) => {
  const row = target.closest("[data-skill]");
  const { step, build, specialty } = target.closest("button")?.dataset ?? {};
  if (step) {
    const { lowest, highest } = scaleOf(row);
    write(fieldOf(row, "skills"), Math.min(Math.max(levelOf(row) + Number(step), lowest), highest));
  } else if (build) {
    for (const [each, level] of levelsIn(build)) write(fieldOf(each, "skills"), level);
  } else if (specialty !== undefined) {
    const field = fieldOf(row, "specialties");
    const named = new Set(linesOf(field));
    if (!named.delete(target.textContent)) named.add(target.textContent);
    write(field, [...named].join("\n"));
  }
});
form.addEventListener("input", show);
show();
