// Opens a picture's link over the whole screen. Zooming sets the picture's width, so that
// moving about is the browser's own scrolling, by finger or by keys.

const viewer = document.getElementById("viewer");
const stage = viewer.querySelector(".viewer-stage");
const image = stage.querySelector("img");
const pin = viewer.querySelector("[name=pictures]");
let [zoom, spread] = [1, 0];

// Zooms round the point at x, y. At 1 the whole picture fits.
function zoomTo(wanted, x = stage.clientWidth / 2, y = stage.clientHeight / 2) {
  const { naturalWidth: width, naturalHeight: height } = image;
  if (!width) return;
  const fitted = width * Math.min(stage.offsetWidth / width, stage.offsetHeight / height);
  const before = image.getBoundingClientRect();
  zoom = Math.max(1, Math.min(wanted, Math.max(3, (2 * width) / fitted)));
  image.style.width = `${Math.floor(fitted * zoom)}px`;
  const after = image.getBoundingClientRect();
  stage.scrollLeft += after.left + ((x - before.left) * after.width) / before.width - x;
  stage.scrollTop += after.top + ((y - before.top) * after.height) / before.height - y;
}

export function view(link) {
  const { href, dataset } = link;
  // The size that the page has shows at once, and the full one replaces it.
  Object.assign(image, {
    src: `${href}?size=page`,
    alt: dataset.description ?? link.querySelector("img").alt,
  });
  const full = Object.assign(new Image(), { src: href });
  full.onload = () => {
    if (image.src.startsWith(href)) image.src = href;
  };
  viewer.querySelector(".viewer-caption").textContent =
    image.alt === viewer.getAttribute("aria-label") ? "" : image.alt;
  if (pin) pin.value = dataset.picture;
  zoom = 1;
  viewer.showModal();
}

image.addEventListener("load", () => zoomTo(zoom));
addEventListener("resize", () => viewer.open && zoomTo(zoom));
viewer.addEventListener("close", () => image.removeAttribute("src"));
viewer.addEventListener("htmx:afterRequest", () => viewer.close());
viewer.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-zoom]")?.dataset.zoom;
  if (step) zoomTo(zoom * step);
  if (target.closest("[data-close]") || (target === stage && zoom === 1)) viewer.close();
});
image.addEventListener("dblclick", ({ clientX, clientY }) =>
  zoomTo(zoom > 1 ? 1 : 3, clientX, clientY),
);
image.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
  if (pointerType === "mouse" && buttons === 1) stage.scrollBy(-movementX, -movementY);
});
stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoomTo(
      zoom * Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)),
      event.clientX,
      event.clientY,
    );
  },
  { passive: false },
);

for (const type of ["touchstart", "touchmove"]) {
  stage.addEventListener(
    type,
    (event) => {
      const [a, b] = event.touches;
      if (!b) return;
      if (event.cancelable) event.preventDefault();
      const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
      if (type === "touchmove")
        zoomTo((zoom * now) / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
      spread = now;
    },
    { passive: false },
  );
}
