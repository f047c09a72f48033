// The view and its filters live in the address's fragment, which no server or proxy gets to log.

import { el } from "./dom.js";

export const address = () => new URLSearchParams(location.hash.slice(1));

/** The present address with these changes. An empty value takes its name out. */
function addressWith(changes) {
  const parameters = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") parameters.delete(name);
    else parameters.set(name, value);
  }
  return `#${parameters}`;
}

/** Quietly: no event, and no step in the history. */
export const setAddress = (changes) => history.replaceState(null, "", addressWith(changes));

export function goTo(changes) {
  location.hash = addressWith(changes);
}

/** A link within the page. The address may change while the link stays, so it is worked out again on use. */
export function link(classes, changes, ...content) {
  const node = el(`a${classes}`, ...content);
  const refresh = () => (node.href = addressWith(changes));
  for (const use of ["pointerdown", "click"]) node.addEventListener(use, refresh);
  refresh();
  return node;
}

/** The whole number that the address has under this name, or null. */
export const indexInAddress = (name) =>
  /^\d{1,9}$/.test(address().get(name)) ? Number(address().get(name)) : null;
