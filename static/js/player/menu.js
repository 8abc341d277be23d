/** The settings menu: a list of sections, each of which opens a list of options. */

import { setIcon, stamp } from "../dom.js";

/**
 * `sections()` is asked each time that the menu is drawn, so the menu keeps no state of the player's. It gives
 * [{ name, options: [{ label, note, isChosen, choose }] }]. A section that offers no choice is left out.
 * It returns a function that closes the menu.
 */
export function attachMenu(button, menu, sections) {
  function item(label, note, icon, aria, action) {
    const made = Object.assign(stamp("menu-item"), aria);
    made.querySelector("span").textContent = label;
    made.querySelector("small").textContent = note ?? "";
    setIcon(made, icon);
    made.addEventListener("click", action);
    return made;
  }

  function show(items, focused) {
    menu.hidden = false;
    button.ariaExpanded = "true";
    menu.replaceChildren(...items);
    items[Math.max(0, focused)].focus();
  }

  function showSections(from) {
    const offered = sections().filter(({ options }) => options.length > 1);
    const items = offered.map((section) => {
      const chosen = section.options.find(({ isChosen }) => isChosen);
      return item(section.name, chosen?.label, "right", { ariaHasPopup: "menu" }, () => showOptions(section));
    });
    show(items, offered.findIndex(({ name }) => name === from));
  }

  function showOptions({ name, options }) {
    const aria = { className: "back", ariaLabel: `Back from ${name}` };
    const items = options.map(({ label, note, isChosen, choose }) =>
      item(label, note, "check", { role: "menuitemradio", ariaChecked: String(isChosen) }, () => {
        choose();
        close();
      }),
    );
    const back = item(name, "", "left", aria, () => showSections(name));
    show([back, ...items], options.findIndex(({ isChosen }) => isChosen) + 1);
  }

  function close() {
    if (menu.contains(document.activeElement)) button.focus();
    menu.hidden = true;
    button.ariaExpanded = "false";
  }

  button.addEventListener("click", () => (menu.hidden ? showSections() : close()));
  document.addEventListener("pointerdown", ({ target }) => {
    if (!menu.contains(target) && !button.contains(target)) close();
  });
  menu.addEventListener("keydown", (event) => {
    const items = [...menu.children];
    const at = items.indexOf(event.target);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) items.at(next).focus();
    else if (event.key === "ArrowLeft") menu.querySelector(".back")?.click();
    else if (event.key === "ArrowRight") event.target.closest("[aria-haspopup]")?.click();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.stopPropagation(); // The arrows are also the player's shortcuts.
    if (event.key !== "Tab") event.preventDefault();
  });
  return close;
}
