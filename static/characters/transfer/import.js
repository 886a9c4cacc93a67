// A preview belongs to what was read: it goes as soon as something else is sent to be read.

const source = document.getElementById("source");
const preview = document.getElementById("preview");
const forget = document.getElementById("forget-file");
const file = source.elements.file;

source.addEventListener("htmx:beforeRequest", () => {
  preview.replaceChildren();
  source.querySelector(".problems")?.remove();
});
preview.addEventListener("htmx:afterSwap", () => preview.focus({ preventScroll: true }));

// Only corrected levels are sent: a large squad has more levels than a request may have fields.
preview.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const level of preview.querySelectorAll(".offer-skills input")) {
    if (level.value === level.defaultValue) delete detail.parameters[level.name];
  }
});
preview.addEventListener("input", ({ target }) => {
  if (target.matches(".offer-skills input")) target.closest(".offer").classList.add("corrected");
});

file.addEventListener("change", () => (forget.hidden = !file.files.length));
forget.addEventListener("click", () => {
  file.value = "";
  forget.hidden = true;
  file.focus();
});
