// Forms that let people in: a password can be shown, and a second tap sends nothing.

const RESEND_AFTER_MS = 5000;
const sprite = document.querySelector(".brand use").getAttribute("href").split("#")[0];

// With no e-mail to recover it, a mistyped new password is a lost account.
function offerToReveal() {
  for (const input of document.querySelectorAll("[data-reveal]:not(.revealable *)")) {
    const frame = Object.assign(document.createElement("div"), { className: "revealable" });
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "button quiet square",
    });
    const icon = document.querySelector(".brand .icon").cloneNode(true);
    icon.firstElementChild.setAttribute("href", `${sprite}#eye`);
    button.append(icon);
    button.setAttribute("aria-label", input.dataset.reveal);
    button.setAttribute("aria-pressed", "false");
    button.addEventListener("click", () => {
      input.type = input.type === "password" ? "text" : "password";
      button.setAttribute("aria-pressed", input.type === "text");
    });
    const hadFocus = document.activeElement === input;
    input.replaceWith(frame);
    frame.append(input, button);
    if (hadFocus) input.focus();
  }
}
offerToReveal();
document.body.addEventListener("htmx:afterSwap", offerToReveal);

// A second tap would cancel the answer to the first, which has already used the link up.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-once]")) return;
  if (form.classList.contains("htmx-request")) return event.preventDefault();
  form.classList.add("htmx-request");
  setTimeout(() => form.classList.remove("htmx-request"), RESEND_AFTER_MS);
});
