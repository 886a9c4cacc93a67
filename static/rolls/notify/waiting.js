// Puts the count of what waits in the tab's title, plays the sound, and says what has been seen.

const POLL_MS = 30_000;
const title = document.title;
const home = document.getElementById("waiting-count");
const page = document.getElementById("waiting-script")?.dataset;
const reported = new Set();
let marks, audio;

// Storage throws where the browser forbids it. The choice then lasts as long as the page.
let wantsSound = false;
try {
  wantsSound = localStorage.getItem("sound") === "on";
} catch {}

// A browser lets a page make a sound only once someone has touched it.
function allowSound() {
  if (!wantsSound) return;
  audio ??= new AudioContext();
  audio.resume();
}

function chime() {
  if (!wantsSound || !audio) return;
  [660, 880].forEach((frequency, place) => {
    const start = audio.currentTime + place * 0.16;
    const [note, volume] = [audio.createOscillator(), audio.createGain()];
    note.frequency.value = frequency;
    volume.gain.setValueAtTime(0.25, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  });
}

const showChoice = () =>
  document.querySelectorAll("[data-sound]").forEach((box) => (box.checked = wantsSound));
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-sound]")) return;
  wantsSound = target.checked;
  allowSound();
  chime();
  try {
    localStorage.setItem("sound", wantsSound ? "on" : "off");
  } catch {}
});
showChoice();
if (home) followWhatWaits();

function followWhatWaits() {
  function read(root) {
    const items = [...root.querySelectorAll("[data-mark]")];
    // New posts make no sound for someone who is watching them arrive.
    const calls = ({ dataset }) =>
      dataset.subject &&
      (dataset.subject !== "news" || document.hidden) &&
      !page.muted.split(" ").includes(dataset.subject);
    if (marks && items.some((item) => calls(item) && !marks.includes(item.dataset.mark))) chime();
    marks = items.map(({ dataset }) => dataset.mark);
    for (const mark of reported) if (!marks.includes(mark)) reported.delete(mark);
    // The story in view has counts of its own, which know what it has shown.
    const showsTheStory = !document.hidden && document.getElementById("log");
    const { length } = items.filter(({ dataset }) => !showsTheStory || dataset.subject !== "news");
    document.title = length ? `(${length}) ${title}` : title;
  }

  // An open tab proves nothing, so this runs only when someone opens, touches or comes back to the page.
  function reportSeen() {
    const fresh = (marks ?? []).filter((mark) => !reported.has(mark));
    if (!fresh.length || document.hidden || !page.seen) return;
    const body = new URLSearchParams(fresh.map((mark) => ["mark", mark]));
    body.set("campaign", page.campaign);
    body.set("csrfmiddlewaretoken", document.body.dataset.csrf);
    fresh.forEach((mark) => reported.add(mark));
    fetch(page.seen, { method: "POST", body, keepalive: true }).catch(() => reported.clear());
  }

  async function poll() {
    if (!document.hidden) return;
    const address = `${page.poll}?campaign=${page.campaign}`;
    const answer = await fetch(address, { cache: "no-store" }).catch(() => null);
    if (answer?.ok && document.hidden)
      read(new DOMParser().parseFromString(await answer.text(), "text/html"));
  }

  for (const touch of ["pointerup", "keydown"]) document.addEventListener(touch, allowSound);
  for (const touch of ["pointerdown", "keydown", "wheel"]) {
    document.addEventListener(touch, reportSeen, { passive: true });
  }
  document.addEventListener("visibilitychange", reportSeen);
  function follow() {
    if (home.querySelector("[data-pending]")) return;
    const isFirst = !marks;
    read(home);
    // A page may reload itself with nobody there.
    if (isFirst && performance.getEntriesByType("navigation")[0]?.type !== "reload") reportSeen();
  }
  document.addEventListener("refreshed", () => {
    follow();
    showChoice();
  });
  setInterval(poll, POLL_MS);
  follow();
}
