/** Building elements. Markup lives in templates; scripts only ever set text and attributes. */

/** A copy of a <template>'s element. */
export function stamp(templateId) {
  return document.importNode(document.getElementById(templateId).content.firstElementChild, true);
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Point an icon that a template drew at another symbol of the same sheet. */
export function setIcon(parent, name) {
  parent.querySelector("use").setAttribute("href", `#icon-${name}`);
}
