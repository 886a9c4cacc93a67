// Says what is wrong with a sheet, under the field at fault and on its step's tab. Next and Send
// ask for what it still lacks, one thing at a time, so that the server has nothing left to refuse.

import { shield } from "../site/forms.js";
import { form, levelOf } from "./levels.js";
import { currentStep, goOn, leadTo, tabOf } from "./steps.js";

const general = document.getElementById("builder-problems");
const notes = new Map(); // field → the note under it
const newTrait = document.getElementById("trait-name");
const addTrait = () => form.querySelector("[name=intent][value=trait]").click();

const paragraph = (properties) => Object.assign(document.createElement("p"), properties);
const placeOf = (field) =>
  field.querySelector("legend") ?? field.closest(".skill-head, .why") ?? field;
export const noteOf = (field) => notes.get(field);

function addNote(field, message, tone) {
  if (notes.has(field)) return notes.get(field).append(` ${message}`);
  const note = paragraph({ className: `field-problem ${tone}`, textContent: message });
  note.setAttribute("role", "alert");
  if (!field.matches("fieldset")) field.setAttribute("aria-invalid", "true");
  placeOf(field).after(note);
  notes.set(field, note);
}

function removeNotes(isSettled = () => true) {
  for (const [field, note] of notes) {
    if (!isSettled(field)) continue;
    field.removeAttribute("aria-invalid");
    note.remove();
    notes.delete(field);
  }
  markSteps();
}

function markSteps() {
  for (const step of form.querySelectorAll(".builder-step"))
    tabOf(step).classList.toggle("bad", Boolean(step.querySelector(".field-problem.bad")));
}

export function showProblems(problems) {
  removeNotes();
  const box = Object.assign(document.createElement("div"), { className: "problems" });
  box.setAttribute("role", "alert");
  for (const { field: name, message } of problems) {
    const field = name && form.elements.namedItem(name);
    if (field?.closest(".builder-step")) addNote(field, message, "bad");
    else box.append(paragraph({ textContent: message }));
  }
  general.replaceChildren(...(box.firstChild ? [box] : []));
  markSteps();
}

export function leadToTheFirstProblem() {
  const first = [...form.elements].find(noteOf);
  if (first) leadTo(first);
  else general.scrollIntoView({ block: "center" });
}

// A change settles the notes on its field, on its skill, and on the budget that it is part of.
export function settleNotesOf(changed) {
  const skillOf = (field) => field.closest("[data-skill]")?.dataset.skill;
  removeNotes(
    (field) => field.contains(changed) || (skillOf(field) && skillOf(field) === skillOf(changed)),
  );
}

function isLacking(field) {
  if (field.matches("fieldset")) return form.querySelector(".points-left.bad");
  const reason = field.closest(".reason");
  if (!reason) return !field.value.trim();
  return reason.matches("[data-needed].bought:not(.justified)") && levelOf(reason) > 0;
}

// Asks for the first thing that a part of the form lacks, and returns whether there was one.
function asksFor(part) {
  if (part.contains(newTrait) && newTrait.value.trim()) {
    leadTo(newTrait);
    addTrait();
    return true;
  }
  const lacking = [...part.querySelectorAll("[data-ask]")].find(isLacking);
  if (!lacking) return false;
  if (!notes.has(lacking)) addNote(lacking, lacking.dataset.ask, "warn");
  leadTo(lacking);
  return true;
}

document.getElementById("next-step")?.addEventListener("click", (event) => {
  if (asksFor(currentStep())) return;
  if (event.detail) shield(event); // Send may now be under the finger.
  goOn();
});
document.getElementById("send-sheet")?.addEventListener("click", (event) => {
  if (asksFor(form)) event.preventDefault();
});
newTrait?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  addTrait();
});
