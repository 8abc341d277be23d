/** A long text is cut short by the style sheet, so that it does not bury what follows. A button shows all of it. */

for (const fold of document.querySelectorAll(".fold")) {
  const [content, button] = fold.children;
  const isOpen = () => button.ariaExpanded === "true";

  function setOpen(open) {
    button.ariaExpanded = open;
    button.textContent = open ? "Show less" : "Show more";
  }

  const observer = new ResizeObserver(() => (button.hidden = !isOpen() && content.scrollHeight <= content.clientHeight));
  for (const each of [content, ...content.children]) observer.observe(each);
  button.addEventListener("click", () => {
    setOpen(!isOpen());
    if (!isOpen()) fold.scrollIntoView({ block: "nearest" });
  });
  // The keyboard would otherwise wander among links that cannot be seen.
  content.addEventListener("focusin", ({ target }) => !button.hidden && target.matches(":focus-visible") && setOpen(true));
}
