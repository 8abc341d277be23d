/** The Share card's links that expire. Only a private video has them, since a plain link would outlive them. */

import { perform } from "./actions.js";
import { request } from "./api.js";
import { onRender } from "./live.js";

const byId = (id) => document.getElementById(id);

export function attachSignedLinks(form, api) {
  const isPrivate = () => form.dataset.visibility === "private";
  let expiry = null; // Of the link that was made last.

  function render() {
    const isRunning = expiry > Date.now();
    byId("signed").hidden = !(isRunning && isPrivate());
    byId("signed-outlived").hidden = !expiry || isPrivate();
    byId("signed-expired").hidden = !expiry || isRunning || !isPrivate();
  }

  async function create() {
    const seconds = Number(byId("expiry").value);
    if (!isPrivate()) await request("PATCH", api, { visibility: "private" });
    const link = await request("POST", `${api}/links`, { expires_in: seconds });
    expiry = new Date(Date.now() + seconds * 1000); // By this browser's clock, which may not be the server's.
    byId("signed-url").value = link.watch_url;
    byId("signed-embed-code").value = byId("embed-code").value.replace(/src="[^"]*"/, `src="${link.embed_url}"`);
    byId("signed-until").textContent = expiry.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    form.dataset.visibility = "private"; // As the answer has just shown.
    render();
    byId("signed-url").select();
    return "The signed link is ready.";
  }

  onRender(render);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    perform(form, create);
  });
}
