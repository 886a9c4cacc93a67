// Shows the builder one step at a time. The steps are parts of one form, so moving between them
// loses nothing, and the address names the step, so Back and a reload keep the place.

import { form } from "./levels.js";

const steps = [...form.querySelectorAll(".builder-step")];
const [next, send] = ["next-step", "send-sheet"].map((id) => document.getElementById(id));
// A sheet that the GM returned opens at the first comment on a skill.
const opening =
  form.querySelector(".builder-step .bought > .notice.lines")?.closest(".builder-step") ?? steps[0];
const FEW_SKILLS = 8;

let current = opening;

// Another fragment, such as that of the link that skips to the content, keeps the step.
const stepInAddress = () =>
  location.hash ? (steps.find((step) => `#${step.id}` === location.hash) ?? current) : opening;
export const currentStep = () => current;
export const tabOf = (step) => form.querySelector(`.builder-steps [href="#${step.id}"]`);

function show() {
  current = stepInAddress();
  form.dataset.at = current.id;
  for (const step of steps) {
    step.hidden = step !== current;
    if (step.hidden) tabOf(step).removeAttribute("aria-current");
    else tabOf(step).setAttribute("aria-current", "step");
  }
  if (!next) return;
  next.hidden = current === steps[steps.length - 1];
  send.hidden = !next.hidden;
}

function arrive() {
  show();
  current.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function goTo(step) {
  if (step === current) return;
  history.pushState(null, "", `#${step.id}`);
  arrive();
}

// A budget whose groups are all folded and untouched has not been seen, so it comes before the next step.
export function goOn() {
  const groups = [...current.querySelectorAll(".level-group[data-budget]")];
  const seen = groups.filter((group) => group.open || group.querySelector(".bought"));
  const unseen = groups.find(
    (group) => !seen.some((each) => each.dataset.budget === group.dataset.budget),
  );
  if (unseen) leadTo(unseen.querySelector('[data-step="1"]'));
  else goTo(steps[steps.indexOf(current) + 1]);
}

export function leadTo(field) {
  goTo(field.closest(".builder-step"));
  field.closest("details")?.setAttribute("open", "");
  field.focus({ preventScroll: true });
  if (field.matches("fieldset")) scrollTo(0, 0);
  else field.scrollIntoView({ block: "center" });
}

// Where groups stand one under another, those past the first few skills start folded.
function foldGroups() {
  if (matchMedia("(min-width: 56rem)").matches) return;
  let skills = 0;
  for (const [place, group] of form.querySelectorAll(".level-group").entries()) {
    skills += group.querySelectorAll(".skill").length;
    group.open = !place || skills <= FEW_SKILLS || Boolean(group.querySelector(".notice"));
  }
}

for (const step of steps) {
  tabOf(step).addEventListener("click", (event) => {
    event.preventDefault();
    goTo(step);
  });
}
addEventListener("hashchange", () => stepInAddress() !== current && arrive());
foldGroups();
show();
