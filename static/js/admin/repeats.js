/**
 * A double click, or Enter held down, is one action. By the time of the repeat the first has often taken effect, and
 * what is under the pointer is another button, another row, or the page behind a dialog.
 */

let first;

function drop(event) {
  if (event.target.closest(".player")) return; // There, quick clicks are meant.
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event) {
  if (event.detail === 1) first = event.target;
  // A button is pressed once. A link or a tick that is still there takes each click.
  else if (event.detail > 1 && (event.target !== first || event.target.closest("button"))) drop(event);
}

addEventListener("click", onClick, { capture: true });
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button, input")) drop(event);
});
