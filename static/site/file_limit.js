// Refuses a file that is too large as soon as it is chosen, before any of it is sent.

document.addEventListener("change", ({ target }) => {
  const { mostBytes, tooLarge } = target.dataset;
  if (!mostBytes) return;
  // The form's other fields and its framing count too.
  const size = [...target.files].reduce((sum, file) => sum + file.size, 4096);
  target.setCustomValidity(size > Number(mostBytes) ? tooLarge : "");
  target.reportValidity();
});
