// What every page runs.

import "./forms.js";
import "./focus.js";
import "./keyboard.js";
import "./live.js";
import "../pictures/field.js";

if (navigator.standalone) import("./downloads.js");

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-picture]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!document.getElementById("viewer")) return;
  event.preventDefault();
  (await import("../pictures/viewer.js")).view(link);
});
