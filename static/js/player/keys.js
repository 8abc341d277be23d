/** Gets keys to the player's shortcuts, which hear only what is pressed while the player has the focus. */

const PRESSING = [" ", "Enter"];
const SCROLLING = ["ArrowUp", "ArrowDown"];

export function focusPlayer(controller) {
  controller.focus({ preventScroll: true, focusVisible: false });
}

/** A control that was clicked would keep the focus, and take Space and the arrows for itself. */
export function focusPlayerAfterClicks(area, controller) {
  area.addEventListener("click", ({ detail: clicks }) => {
    const hasOwnKeys = document.activeElement.closest("[role=menu]:not([hidden]), [role=dialog][open]");
    if (clicks && !hasOwnKeys) focusPlayer(controller); // A click that was made with a key has no count.
  });
}

export function attachKeys(controller, video) {
  focusPlayerAfterClicks(controller, controller);
  // These keys press our own buttons, and must not also play or pause.
  const keepPress = (event) => event.target.matches("button") && PRESSING.includes(event.key) && event.stopPropagation();
  controller.addEventListener("keydown", keepPress, { capture: true });
  // These buttons vanish once they have done their work, and the focus would go with them.
  for (const [type, selector] of [["play", ".start"], ["volumechange", ".unmute"]]) {
    const button = controller.querySelector(selector);
    video.addEventListener(type, () => document.activeElement === button && focusPlayer(controller));
  }
}

/** For a page that is all about its player: keys that mean nothing where they are pressed go to it. */
export function forwardKeys(controller) {
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (controller.inert || controller.contains(target) || target.matches("input, textarea, select")) return;
    if (event.ctrlKey || event.metaKey || event.altKey || SCROLLING.includes(key)) return;
    if (PRESSING.includes(key) && target.matches("button, a, summary")) return;
    if (key === " ") event.preventDefault();
    if (!event.repeat) controller.keyboardShortcutHandler(event);
  });
}
