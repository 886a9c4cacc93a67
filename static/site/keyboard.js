// A phone's keyboard covers the page without resizing it. The styles are told how much it covers.

function measure() {
  const { offsetTop, height, scale } = visualViewport;
  const below = document.documentElement.clientHeight - offsetTop - height;
  // Someone who zooms in wants the page to stay as it is.
  const covered = scale > 1.01 ? { above: 0, below: 0 } : { above: offsetTop, below };
  for (const [side, pixels] of Object.entries(covered))
    document.documentElement.style.setProperty(`--covered-${side}`, `${Math.max(pixels, 0)}px`);
}

for (const name of ["resize", "scroll"]) visualViewport.addEventListener(name, measure);
