// Follows one of the times in #talk: when it moves, `fetchNews` is run, and never twice at once.
// It says whether it worked. If not, it is tried again with the page's next update.
export function follow(name, known, fetchNews) {
  let isBusy = false;
  async function check() {
    const latest = document.getElementById("talk")?.dataset[name];
    if (isBusy || !latest || latest === known) return;
    isBusy = true;
    const hasWorked = await fetchNews(known);
    isBusy = false;
    if (!hasWorked) return;
    known = latest;
    check();
  }
  document.addEventListener("refreshed", check);
  return check;
}

// Gives the elements of a fragment, or null if it did not come.
export async function fetchElements(path, query) {
  const address = `${path}?${new URLSearchParams(query)}`;
  const answer = await fetch(address, { cache: "no-store" }).catch(() => null);
  if (!answer?.ok || answer.redirected) return null;
  const holder = Object.assign(document.createElement("template"), {
    innerHTML: await answer.text(),
  });
  return [...holder.content.children];
}
