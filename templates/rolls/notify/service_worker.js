// Shows notifications, and nothing else. It handles no fetch and opens no cache, so it stores no page.
addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data.json();
  const looks = { icon: "{% static 'site/app-icons/192.png' %}", badge: "{% static 'site/app-icons/badge.png' %}" };
  event.waitUntil(registration.showNotification(title, { body, tag, renotify: true, data: { url }, ...looks }));
});

// Subscribes again after the browser has replaced or lost its subscription.
async function renew() {
  const { key, csrf } = await (await fetch("{% url 'notify:renewal' %}")).json();
  if (!key) return;
  const made = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = made.toJSON();
  const body = new URLSearchParams({ endpoint, ...keys, csrfmiddlewaretoken: csrf });
  await fetch("{% url 'notify:subscribe' %}", { method: "POST", body });
}

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew()));

// Opens the page. A tab on another page is left alone, as something may be half typed there.
async function show(url) {
  const tabs = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const there = tabs.find((tab) => tab.url === url);
  return there ? there.focus() : clients.openWindow(url);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.url));
});
