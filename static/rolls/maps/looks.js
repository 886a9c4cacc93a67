// Tells the server when this person stops looking, and asks where everyone stood at that time.

import { post } from "./sending.js";

let watched; // the address of the map that is being looked at
let leaving;

// `address` is that of the map in view, or nothing. `show` gets the old spots, by id.
export async function lookAt(address, show) {
  if (address === watched) return;
  if (watched) leaving = post(`${watched}look/`);
  watched = address;
  show({});
  if (!address) return;
  await leaving;
  const { spots = {} } = await fetch(`${address}look/`, { cache: "no-store" })
    .then((answer) => answer.json())
    .catch(() => ({}));
  if (address !== watched) return;
  show(Object.fromEntries(Object.entries(spots).map(([id, [x, y]]) => [id, { x, y }])));
}
