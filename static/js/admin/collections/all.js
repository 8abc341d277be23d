/** The list of collections. */

import "../actions.js";
import "../library/address.js";

document.getElementById("new-collection").addEventListener("answered", ({ detail: { id } }) => {
  // A click, since while uploads are under way a link opens beside this page.
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href: `/admin/collections/${id}` }));
  link.click();
  link.remove();
});
