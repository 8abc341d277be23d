/** Makes an element like another by changing only what differs, so that focus and selected text survive. */

export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  // An element with an ID stays the same element wherever it moves. Others are paired in their order.
  const key = (node) => `${node.nodeName} ${node.id ?? ""}`;
  const spare = Map.groupBy(old.childNodes, key);
  const children = [...fresh.childNodes].map((child) => {
    const match = spare.get(key(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const leftover of [...spare.values()].flat()) leftover.remove();
  children.forEach((child, index) => {
    if (old.childNodes[index] !== child) old.insertBefore(child, old.childNodes[index] ?? null);
  });
}
