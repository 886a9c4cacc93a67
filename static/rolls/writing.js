// The writing box. `draft` is the truth and the form shows it, since its choices are redrawn live.
// Once something is written its place is fixed: a scene that closes never sends it elsewhere.

import { addPicture, picturesIn } from "../pictures/field.js";
import { keepFocus } from "../site/focus.js";
import { drafts } from "./drafts.js";

const LONG_PX = 88; // room for two buttons, one above the other
const MOST_FACES = 6;
const form = document.getElementById("write");
if (form) setUpBox();

function setUpBox() {
  const key = form.dataset.draft;
  const fields = form.elements;
  const all = (selector) => [...form.querySelectorAll(selector)];
  const ticked = (name) => all(`[name=${name}]:checked`);
  const names = (boxes) => boxes.map((box) => box.dataset.name).join(", ");
  const blank = () => ({
    text: "",
    place: null,
    whisper: false,
    to: [],
    calls: [],
    requests: [],
    pictures: [],
  });
  let draft = { ...blank(), ...drafts.read(key) };
  let sent;

  const here = () =>
    document.querySelector("[data-here]").dataset.here || fields.scene.dataset.fixed;
  const isStarted = () => Boolean(draft.text || draft.pictures.length);
  fields.scene.dataset.fixed = fields.scene.value;

  const radioOf = (id) => all("[name=place]").find((each) => each.value === id);

  function placeNamed(id) {
    const radio = radioOf(id);
    return {
      id,
      readers: radio?.dataset.readers ?? "…",
      isApart: !radio || "apart" in radio.dataset,
      seats: radio?.dataset.apart?.split(" "),
    };
  }

  // While the party is split, the GM's post has no place until they choose one.
  function currentPlace() {
    const menu = form.querySelector("#write-to");
    if (draft.place?.isChosen || !("mustChoose" in menu.dataset))
      return draft.place ?? placeNamed(here());
    const readers = menu.firstElementChild.dataset.unchosen;
    return { id: "", readers, isApart: true, isUnchosen: true };
  }

  // Returns the readers' ids, or nothing for the whole table.
  function seatsOf(place) {
    if (draft.answers) return draft.answers.seats;
    if (draft.whisper) return draft.to;
    return place.isUnchosen ? [] : place.seats;
  }

  function showFaces(seats) {
    const faces = form.querySelector(".faces");
    const reads = ({ dataset }) =>
      !seats || "gm" in dataset || [...seats, faces.dataset.seat].includes(dataset.seat);
    const shown = [...faces.children].filter(reads).slice(0, MOST_FACES);
    for (const face of faces.children) face.hidden = !shown.includes(face);
  }

  function choose(select, value) {
    if (select && [...select.options].some((option) => option.value === value))
      select.value = value;
  }

  function readersOf(place) {
    if (draft.answers) return draft.answers.readers;
    if (!draft.whisper) return place.readers;
    return `${form.dataset.whisper}: ${[form.dataset.gm, names(ticked("to"))].filter(Boolean).join(", ")}`;
  }

  function show() {
    // A draft's scene may have another cast by now.
    if (draft.place && !draft.place.isUnchosen && radioOf(draft.place.id))
      Object.assign(draft.place, placeNamed(draft.place.id));
    const place = currentPlace();
    const isWhisper = Boolean(draft.whisper || (draft.answers && !draft.answers.isOpen));
    fields.scene.value = place.id;
    fields.by_default.value = place.isChosen || fields.scene.dataset.fixed ? "" : "true";
    fields.whisper.value = draft.whisper ? "true" : "";
    fields.answers.value = draft.answers?.id ?? "";
    showReply();
    all("[name=place]").forEach(
      (radio) =>
        (radio.checked =
          !isWhisper && !draft.answers && !place.isUnchosen && radio.value === place.id),
    );
    for (const name of ["to", "calls", "requests"]) {
      all(`[name=${name}]`).forEach((box) => (box.checked = draft[name].includes(box.value)));
    }
    form.querySelector("[data-gm-alone]").checked = draft.whisper && !draft.to.length;
    if (fields.due && fields.due !== document.activeElement) fields.due.value = draft.due ?? "";
    choose(fields.as, draft.as);
    choose(fields.skill, draft.skill ?? "");
    choose(fields.difficulty, draft.difficulty ?? "");

    const skill =
      draft.skill && `${fields.skill.selectedOptions[0].text} (${draft.difficulty || "?"})`;
    const carried = {
      "write-calls": names(ticked("calls")),
      "write-rolls": [names(ticked("requests")), skill].filter(Boolean).join(", "),
    };
    form.querySelector("b[data-readers]").textContent = readersOf(place);
    const titleOf = (id) => form.querySelector(`#${id} summary`).textContent.trim();
    form.querySelector("[data-carried]").textContent = Object.entries(carried)
      .filter(([, text]) => text)
      .map(([id, text]) => `${titleOf(id)}: ${text}`)
      .join(" · ");
    form.classList.toggle("whispering", isWhisper);
    showFaces(seatsOf(place));
    form.classList.toggle(
      "unaddressed",
      Boolean(place.isUnchosen) && !draft.whisper && !draft.answers,
    );
    form.classList.toggle("apart", place.isApart && !draft.answers);
    form.classList.toggle("started", isStarted());
    if (isStarted() || isWhisper || draft.answers) form.classList.add("open");
    grow();
  }

  function grow() {
    const { text } = fields;
    const scrolled = text.scrollTop;
    // Its row keeps its height meanwhile, or the story above would jump.
    text.parentElement.style.minHeight = `${text.parentElement.offsetHeight}px`;
    text.style.height = "auto";
    if (text.value) text.style.height = `${text.scrollHeight + 2}px`;
    text.parentElement.style.minHeight = "";
    text.scrollTop = scrolled;
    form.classList.toggle("long", text.offsetHeight >= LONG_PX);
  }

  function save() {
    if (isStarted()) draft.place = currentPlace();
    else if (!draft.place?.isChosen) draft.place = null;
    if (isStarted()) drafts.write(key, draft);
    else drafts.forget(key);
    show();
  }

  // The draft keeps no word of the post, which may be withdrawn.
  async function showReply() {
    const line = form.querySelector(".replying");
    line.hidden = !draft.answers;
    line.firstElementChild.dataset.quotes = fields.answers.value;
    if (line.hidden) return line.querySelector("[data-beginning]").replaceChildren();
    const { showReplying } = await import("./talk/quotes.js");
    showReplying(form, draft.answers?.name, document.getElementById(`entry-${draft.answers?.id}`));
  }

  // What was written for a few readers is kept for the GM, until its author chooses others.
  function stopReplying() {
    Object.assign(draft, { whisper: isStarted() && !draft.answers.isOpen, answers: null });
    save();
  }

  form.addEventListener("input", ({ target }) => {
    const { name, value, checked } = target;
    if (name === "place") {
      Object.assign(draft, {
        place: { ...placeNamed(value), isChosen: true },
        whisper: false,
        to: [],
        answers: null,
      });
    } else if (target.matches("[data-gm-alone]")) {
      Object.assign(draft, { whisper: checked, to: [], answers: null });
    } else if (["to", "calls", "requests"].includes(name)) {
      draft[name] = ticked(name).map((box) => box.value);
      if (name === "to") Object.assign(draft, { whisper: true, answers: null });
    } else if (["text", "as", "skill", "difficulty", "due"].includes(name)) {
      draft[name] = value;
    }
    if (name === "place" || !fields.text.value) form.querySelector(".problems")?.remove();
    if (name === "place" || target.matches("[data-gm-alone]"))
      target.closest("details").open = false;
    draft.pictures = picturesIn(form);
    save();
  });

  form.querySelector(".to-whole-screen").addEventListener("click", async () => {
    (await import("./long_post.js")).openWholeScreen();
  });
  form.querySelector(".send").addEventListener("click", (event) => {
    if (!form.matches(".unaddressed")) return;
    event.preventDefault();
    event.stopPropagation();
    form.querySelector("#write-to").open = true;
    form.querySelector("#write-to summary").focus();
  });
  fields.text.addEventListener("focus", () => form.classList.add("open"));
  fields.text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      form.querySelector(".send").click();
  });

  document.addEventListener("click", ({ target }) => {
    const [answer, call] = [target.closest("[data-answers]"), target.closest("[data-as]")];
    if (answer) {
      const { answers: id, name, readers, seats, open } = answer.dataset;
      const { scene } = answer.closest(".entry").dataset;
      // A scene that has closed no longer says who was in it.
      const others = open === undefined ? [] : undefined;
      const present = seats?.split(" ") ?? placeNamed(scene).seats ?? others;
      const answers = { id, name, readers, seats: present, isOpen: open !== undefined };
      Object.assign(draft, { answers, whisper: false, to: [] });
    }
    if (target.closest("#write .replying button")) stopReplying();
    if (call) draft.as = call.dataset.as;
    if (answer || call) {
      save();
      fields.text.focus();
    } else if (
      !target.closest("#write, dialog") &&
      !isStarted() &&
      !draft.whisper &&
      !draft.answers
    ) {
      form.classList.remove("open");
    }
  });

  form.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-everyone]")) return;
    target.closest("details").open = false;
    fields.everyone.value = "true";
    form.querySelector(".send").click();
    fields.everyone.value = "";
  });

  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (target === form) drafts.keepKey(key, JSON.stringify(draft), detail.headers);
  });
  form.addEventListener("htmx:beforeSend", () => (sent = draft.text));
  // Whatever was typed while it was on its way stays.
  form.addEventListener("done", () => {
    const rest = draft.text.startsWith(sent)
      ? draft.text.slice(sent.length).trimStart()
      : draft.text;
    const readers = rest
      ? { place: draft.place, whisper: draft.whisper, to: draft.to, answers: draft.answers }
      : {};
    draft = { ...blank(), ...readers, as: draft.as, text: rest };
    drafts.forget(key);
    form.reset();
    fields.text.value = rest;
    // The box closes, unless the writer is still typing.
    form.classList.toggle("open", document.activeElement === fields.text);
    save();
    keepFocus();
    document.dispatchEvent(new Event("posted"));
  });

  // The dialog of a whole turn starts from what is written here, if its speaker and readers are the same.
  let lent;
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    const field = target.querySelector("[data-speaker]");
    if (!field) return;
    const isSame =
      fields.as.value === field.dataset.speaker && fields.scene.value === field.form.scene.value;
    if (isSame && !(field.value || draft.whisper || draft.answers)) lent = field.value = draft.text;
    field.form.addEventListener("done", () => {
      if (lent === draft.text) fields.text.value = draft.text = "";
      form.classList.remove("open");
      save();
    });
  });

  document.addEventListener("refreshed", show);
  fields.text.value = draft.text ||= fields.text.value;
  draft.pictures.forEach((picture) => addPicture(form, picture));
  show();
}
