// Justifying a skill with a passage of the backstory: select it and pick the skill, or start
// from the skill and tap a sentence. characters/rules/passages.py decides when one is lost.

import { toast } from "../site/forms.js";
import { fieldOf, form, levelOf, reasons, write } from "./levels.js";

const dialog = document.getElementById("passages");
if (dialog) offerPassages();

function offerPassages() {
  const story = form.elements.backstory;
  const offer = document.getElementById("cite-selection");
  const PASSAGE_LIMIT = 1000;

  const lettersOf = (text) => text.normalize("NFC").replace(/[^\p{L}\p{N}]/gu, "");
  const withoutMarkdown = (text) => text.replace(/^[#>\-\s]+|[*`]/g, "").trim();
  const isCitable = (text) => lettersOf(text) && text.length <= PASSAGE_LIMIT;
  const sentences = () =>
    story.value
      .replace(/([.!?…]["”*_)]*) +(?=[^\p{Ll}])/gu, "$1\n")
      .split("\n")
      .map(withoutMarkdown);

  // Returns the selection in whole words, since a finger rarely stops at the edge of one.
  function selection() {
    let { selectionStart: start, selectionEnd: end } = story;
    const splitsWord = (place) =>
      place > 0 && lettersOf(story.value.slice(place - 1, place + 1)).length === 2;
    if (start === end) return "";
    while (splitsWord(start)) start--;
    while (splitsWord(end)) end++;
    return withoutMarkdown(story.value.slice(start, end));
  }

  function show() {
    const letters = lettersOf(story.value);
    for (const row of reasons) {
      row.querySelector("[data-cite]").hidden = !letters;
      const passage = fieldOf(row, "citations").value;
      const isFound = Boolean(lettersOf(passage)) && letters.includes(lettersOf(passage));
      row.querySelector(".citation").hidden = !passage;
      row.querySelector(".citation mark").textContent = passage;
      row.querySelector(".lost").hidden = !passage || isFound;
      row.classList.toggle(
        "justified",
        isFound || Boolean(fieldOf(row, "justifications").value.trim()),
      );
    }
  }

  function ask(title, subject, choices) {
    const buttons = choices.map(({ label, row, passage }) => {
      const button = Object.assign(document.createElement("button"), {
        type: "button",
        className: "button",
        textContent: label,
      });
      button.addEventListener("click", () => {
        write(fieldOf(row, "citations"), passage);
        story.selectionStart = story.selectionEnd;
        dialog.close();
        toast(dialog.dataset.cited);
      });
      return button;
    });
    document.getElementById("passages-title").textContent = title;
    document.getElementById("passages-subject").textContent = subject;
    document.getElementById("passages-choices").replaceChildren(...buttons);
    offer.hidden = true;
    dialog.showModal();
  }

  function askForSkill(passage) {
    const choices = reasons
      .filter(levelOf)
      .map((row) => ({ label: `${row.dataset.name} ${levelOf(row)}`, row, passage }));
    ask(dialog.dataset.whichSkill, passage, choices);
  }

  function askForPassage(row) {
    const beginnings = sentences().map((sentence) => sentence.slice(0, PASSAGE_LIMIT));
    const passages = new Set([selection(), ...beginnings].filter(isCitable));
    const choices = [...passages].map((passage) => ({ label: passage, row, passage }));
    ask(dialog.dataset.whichPassage, row.dataset.name, choices);
  }

  function offerSelection() {
    const isSelected = [story, offer].includes(document.activeElement) && isCitable(selection());
    offer.hidden = !(isSelected && reasons.some(levelOf));
  }
  for (const event of ["selectionchange", "select", "focusin", "input"])
    document.addEventListener(event, offerSelection);
  // An open keyboard can push the top of the page out of view.
  visualViewport.addEventListener(
    "scroll",
    () => (offer.style.marginTop = `${visualViewport.offsetTop}px`),
  );
  // A tap must not take the focus, or a phone drops the selection before the click arrives.
  offer.addEventListener("pointerdown", (event) => event.preventDefault());
  offer.addEventListener("mousedown", (event) => event.preventDefault());
  offer.addEventListener("click", () => askForSkill(selection()));

  form.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-skill]");
    if (target.closest("[data-cite]")) askForPassage(row);
    if (target.closest("[data-uncite]")) {
      write(fieldOf(row, "citations"), "");
      fieldOf(row, "justifications").focus();
    }
  });
  form.addEventListener("input", show);
  show();
}
