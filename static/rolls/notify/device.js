// Switches push on and off for this browser, or says why it cannot work here.

const device = document.getElementById("device");
const problem = document.getElementById("device-problem");
const { key, endpoint, worker, subscribe, unsubscribe } = device.dataset;

function show(state) {
  const hadFocus = document.activeElement.matches("[data-push]");
  for (const part of device.querySelectorAll("[data-state]"))
    part.hidden = part.dataset.state !== state;
  if (hadFocus) device.querySelector(`[data-state="${state}"] button`)?.focus();
}

function obstacle() {
  if (!key) return "no-library";
  if (!isSecureContext) return "plain-http";
  // Only Apple's browsers have `standalone`, and only on a touch screen must they install first.
  if (!("PushManager" in window && "Notification" in window && "serviceWorker" in navigator)) {
    return navigator.standalone === false && navigator.maxTouchPoints
      ? "not-installed"
      : "unsupported";
  }
  if (Notification.permission === "denied") return "blocked";
}

async function current() {
  const registration = await navigator.serviceWorker.getRegistration();
  return registration?.pushManager.getSubscription();
}

class Refusal extends Error {}

async function post(url, fields) {
  const { csrf, unreachable, signedOut } = document.body.dataset;
  const request = { method: "POST", body: new URLSearchParams(fields) };
  const headers = { "X-CSRFToken": csrf, "HX-Request": "true" };
  const answer = await fetch(url, { ...request, headers }).catch(() => null);
  if (answer?.status === 204) return;
  if (answer?.redirected) throw new Refusal(signedOut);
  const page = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
  throw new Refusal(page.querySelector(".problems")?.textContent.trim() ?? unreachable);
}

async function switchOn() {
  // This comes first, since Safari asks only straight after a tap.
  if ((await Notification.requestPermission()) !== "granted") return obstacle() ?? "off";
  await navigator.serviceWorker.register(worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may be dead, or made for another key.
  await (await current())?.unsubscribe();
  const made = (
    await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key })
  ).toJSON();
  await post(subscribe, { endpoint: made.endpoint, ...made.keys });
  return "on";
}

async function switchOff() {
  await post(unsubscribe, {});
  await current()
    .then((made) => made?.unsubscribe())
    .catch(() => {}); // The server has already forgotten it.
  return "off";
}

device.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-push]:not(.htmx-request)");
  if (!button) return;
  problem.hidden = true;
  button.classList.add("htmx-request");
  try {
    show(await (button.dataset.push === "on" ? switchOn() : switchOff()));
  } catch (error) {
    problem.textContent = error instanceof Refusal ? error.message : problem.dataset.noService;
    problem.hidden = false;
  } finally {
    button.classList.remove("htmx-request");
  }
});

if (obstacle()) show(obstacle());
else
  current().then(
    (made) => show(made?.endpoint === endpoint ? "on" : "off"),
    () => show("unsupported"),
  );
