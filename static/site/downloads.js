// Saves files. The iPhone's home-screen app opens a download in a preview with no way back,
// so there a file goes to the share sheet, which has "Save to Files".

import { toast } from "./forms.js";

const isHomeScreenApp = navigator.standalone && navigator.maxTouchPoints > 0;
const { signedOut, unreachable, saveFile, useSafari } = document.body.dataset;

export async function problemIn(response) {
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  return (
    page.querySelector(".problems")?.textContent.trim() ??
    (response?.redirected ? signedOut : unreachable)
  );
}

async function fileIn(response) {
  const disposition = response.headers.get("Content-Disposition");
  const [, plain, encoded] = disposition.match(/filename="(.+)"|filename\*=utf-8''(.+)/);
  const type = response.headers.get("Content-Type").split(";")[0];
  return new File([await response.blob()], plain ?? decodeURIComponent(encoded), { type });
}

// The share sheet opens only just after a tap, so a slow file needs a second tap.
async function share(file, source) {
  document.getElementById("save-file")?.remove();
  try {
    await navigator.share({ files: [file] });
  } catch (error) {
    if (error.name === "AbortError") return;
    const look = {
      id: "save-file",
      type: "button",
      className: "button primary",
      textContent: saveFile,
    };
    const button = Object.assign(document.createElement("button"), look);
    button.addEventListener("click", () => share(file, source));
    source.after(button);
    button.focus();
  }
}

// `source` is the link or button that was tapped, and `request` makes the call that answers with the file.
export async function download(source, request) {
  if (source.matches(".htmx-request")) return;
  if (isHomeScreenApp && !navigator.share) return toast(useSafari, "warn"); // Plain HTTP has no sheet.
  source.classList.add("htmx-request");
  const response = await request().catch(() => null);
  const isFile = response?.ok && !response.redirected;
  const file = isFile && (await fileIn(response).catch(() => null));
  source.classList.remove("htmx-request");
  if (!file) return toast(isFile ? unreachable : await problemIn(response), "bad");
  if (isHomeScreenApp) return share(file, source);
  Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: file.name,
  }).click();
}

// `data-file` marks a link whose refusal other browsers should show as a page, which `download` prevents.
document.addEventListener("click", (event) => {
  const link = isHomeScreenApp && event.target.closest("a[download], a[data-file]");
  if (!link) return;
  event.preventDefault();
  download(link, () => fetch(link.href, { headers: { "HX-Request": "true" } }));
});
