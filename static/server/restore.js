// Sends a backup in small pieces, since a tunnel limits the size and the time of each request.

import { problemIn } from "../site/downloads.js";
import { csrfToken } from "../site/forms.js";

const TRIES = 5;
const PAUSE_SECONDS = 2;
const form = document.getElementById("restore");
const part = (selector) => form.querySelector(selector);

// The server ignores a piece that it has, so one that got no answer can be sent again.
async function sendPiece(file, offset) {
  const { name, size, lastModified: modified } = file;
  const address = `?${new URLSearchParams({ name, size, modified, offset })}`;
  const request = {
    method: "POST",
    headers: {
      "Content-Type": "application/octet-stream",
      "HX-Request": "true",
      "X-CSRFToken": csrfToken(),
    },
    body: file.slice(offset, offset + Number(form.dataset.pieceBytes)),
  };
  for (let tries = 1; ; tries++) {
    const response = await fetch(address, request).catch(() => null);
    const mayPass = !response || response.status >= 500 || [408, 429].includes(response.status);
    if (!mayPass || tries === TRIES) return response;
    const seconds = response?.headers.get("Retry-After") ?? PAUSE_SECONDS * tries;
    await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  }
}

// Returns what went wrong, or nothing if the page should show where the restore stands.
async function send(file) {
  let received = 0;
  do {
    const response = await sendPiece(file, received);
    if (response?.status === 404) return; // Another tab has used the link.
    if (!response?.ok) return problemIn(response);
    ({ received } = await response.json());
    part("progress").value = received / (file.size || 1);
  } while (received < file.size);
}

function show({ isSending = false, problem = "" }) {
  part("[data-earlier]")?.remove();
  part("[data-sending]").hidden = !isSending;
  part("[type=file]").disabled = part("[type=submit]").disabled = isSending;
  Object.assign(part(".problems"), { textContent: problem, hidden: !problem });
}

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  part("progress").value = 0;
  show({ isSending: true });
  const problem = await send(part("[type=file]").files[0]).catch(() => problemIn(null));
  problem ? show({ problem }) : location.replace(location.pathname);
});
