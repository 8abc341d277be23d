/** The time is a button, and voice control finds a button by the words that it shows. */

/** The library names it "playback time" instead, anew with every change. */
export function nameByContent(display) {
  const unname = () => display.removeAttribute("aria-label");
  new MutationObserver(unname).observe(display, { attributeFilter: ["aria-label"] });
  unname();
}
