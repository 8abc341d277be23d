/** Makes an element like another by changing only what differs, so that focus and selected text survive. */

// These are not the server's: the size that a text box was dragged to, what lets a section hold the focus, and
// whether a list was unfolded.
const KEPT = new Set(["style", "tabindex", "open"]);

export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!KEPT.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  // An element with an ID stays the same element wherever it moves, and a button never comes to ask for something else.
  // Others are paired in their order.
  const key = (node) => `${node.nodeName} ${node.id ?? ""} ${node.dataset?.request ?? ""}`;
  const spare = Map.groupBy(old.childNodes, key);
  const children = [...fresh.childNodes].map((child) => {
    const match = spare.get(key(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const leftover of [...spare.values()].flat()) leftover.remove();
  children.forEach((child, index) => {
    // Text makes way, since an element that is moved loses the focus.
    while (old.childNodes[index] instanceof Text && old.childNodes[index] !== child) old.childNodes[index].remove();
    if (old.childNodes[index] !== child) old.insertBefore(child, old.childNodes[index] ?? null);
  });
}
