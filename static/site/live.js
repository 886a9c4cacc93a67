// Keeps a page current. Elements with an id and `data-live` are fetched again when the server
// says that something changed; log entries go to whoever listens for `entry` on the document.
(() => {
  const SILENCE_MS = 50_000; // more than two missed heartbeats
  const status = document.getElementById("connection");
  let source, watchdog, retry, failures = 0, refreshing = false, stale = false, isShutOut = false;

  // What someone typed, chose or opened is theirs: an update leaves it alone.
  const isEdited = (field) =>
    field.matches("[type=checkbox], [type=radio]") ? field.checked !== field.defaultChecked
    : field.matches("select") ? field.dataset.edited
    : field.type !== "hidden" && field.value !== field.defaultValue;
  const keepWhatIsTheirs = {
    beforeNodeMorphed: (old) => !(old.matches?.("input, textarea, select") && isEdited(old)),
    beforeAttributeUpdated: (name, element) => name !== "tabindex" && !(name === "open" && element.matches("details")),
    beforeNodeRemoved: (node) => !node.matches?.("form .problems"),
  };
  document.addEventListener("change", ({ target }) => {
    if (target.matches("select")) target.dataset.edited = "true";
  });

  function morph(old, fresh) {
    Idiomorph.morph(old, fresh, { callbacks: keepWhatIsTheirs });
    // htmx reads an element's attributes once, so it must look again at each one it already knows.
    [old, ...old.querySelectorAll("[hx-get], [hx-post]")].forEach((element) => htmx.process(element));
    quartel.keepFocus();
  }

  async function refresh() {
    stale = true;
    if (refreshing || !document.querySelector("[data-live]")) return;
    refreshing = true;
    try {
      while (stale) {
        stale = false;
        const response = await fetch(location.href, { headers: { "X-Live": "1" }, cache: "no-store" });
        if (!response.ok) return;
        const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
        for (const region of document.querySelectorAll("[data-live]")) {
          const update = fresh.getElementById(region.id);
          if (update) morph(region, update);
        }
        document.dispatchEvent(new Event("refreshed"));
      }
    } catch {
      // The stream notices the lost connection, and its return refreshes again.
    } finally {
      refreshing = false;
    }
  }

  function show(state) {
    const wasLost = status.dataset.state === "lost";
    status.dataset.state = state;
    if (state === "lost") status.textContent = isShutOut ? status.dataset.shutOut : status.dataset.lost;
    else if (wasLost) {
      status.textContent = status.dataset.back;
      setTimeout(() => status.dataset.state === "lost" || status.replaceChildren(), 2500);
    }
  }

  function disconnect() {
    source?.close();
    clearTimeout(watchdog);
    clearTimeout(retry);
  }

  function lose() {
    disconnect();
    if (failures > 0 || !navigator.onLine) show("lost");
    if (failures === 2) askWhy();
    retry = setTimeout(connect, Math.min(200 * 2 ** failures++, 5000));
  }

  // A stream that fails does not say why. A plain request tells a lost seat from a lost network.
  async function askWhy() {
    const answer = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
    isShutOut = Boolean(answer?.redirected || answer?.status === 404);
    if (failures) show("lost");
  }

  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, SILENCE_MS);
  }

  // The cursor is carried here, since a browser forgets Last-Event-ID once it gives up on a stream.
  // A hidden tab holds no stream, since browsers allow only six connections to one host.
  function connect() {
    disconnect();
    if (document.hidden) return;
    const log = document.querySelector("[data-cursor]");
    const address = new URL(status.dataset.stream, location.href);
    if (log) address.searchParams.set("after", log.dataset.cursor);
    source = new EventSource(address);
    heard();
    source.onerror = lose;
    source.onopen = () => {
      failures = 0;
      isShutOut = false;
      show("open");
      refresh();
    };
    source.addEventListener("ping", heard);
    source.addEventListener("change", refresh);
    source.addEventListener("entry", ({ data, lastEventId }) => {
      if (log) log.dataset.cursor = lastEventId;
      document.dispatchEvent(new CustomEvent("entry", { detail: data }));
    });
  }

  document.body.addEventListener("done", ({ detail }) => detail.refresh && refresh());
  Object.assign(window.quartel, { refresh, morph });

  if (!status || !document.querySelector("[data-live], [data-cursor]")) return;
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", lose);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
})();
