/** A <details class="menu"> closes as menus do: by a choice, by Escape, or when the viewer goes elsewhere. */

const openMenu = () => document.querySelector(".menu[open]");

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const menu = openMenu();
    if (menu && !menu.contains(target)) menu.open = false;
    else if (menu && type === "click" && target.closest("a")) close(menu);
  });
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && openMenu() && close(openMenu()));

function close(menu) {
  menu.open = false;
  menu.querySelector("summary").focus();
}
