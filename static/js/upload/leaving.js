/** Uploads live in this page. While there are any, other pages open beside it, and leaving it takes a yes. */

const conditions = [];
const isBusy = () => conditions.some((condition) => condition());

export function keepPageWhile(condition) {
  conditions.push(condition);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([data-in-place], [download])");
  if (!link || !isBusy()) return;
  event.preventDefault();
  open(link.href, "_blank", "noopener");
});
addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());
