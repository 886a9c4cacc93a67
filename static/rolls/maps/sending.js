// Posts to the map's addresses, one after another, and tells of a refusal.

import { csrfToken, toast } from "../../site/forms.js";

let last = Promise.resolve();

// Resolves to whether it was done.
export function send(address, fields = {}) {
  last = last.then(() => post(address, fields)).then(tell);
  return last;
}

export function post(address, fields = {}) {
  return fetch(address, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() },
    keepalive: true,
  }).catch(() => null);
}

async function tell(answer) {
  if (answer?.ok && !answer.redirected) return true;
  const { unreachable, signedOut } = document.body.dataset;
  const page = new DOMParser().parseFromString(await answer?.text().catch(() => ""), "text/html");
  const problems = page.querySelector(".problems")?.textContent.trim();
  toast(answer?.redirected ? signedOut : (problems ?? unreachable), "bad");
  return false;
}
