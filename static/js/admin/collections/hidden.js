/** Giving the videos that visitors will not see the collection's visibility. `data-reveal` names one, or none for all. */

import { perform } from "../actions.js";
import { request } from "../api.js";
import { confirmed, counted } from "../feedback.js";
import { inBulk } from "./bulk.js";

const REACH = {
  public: "Anyone can then find and watch them, also on the public page and in feeds.",
  unlisted: "Anyone with their links, or the collection’s, can then watch them.",
};

const setVisibility = (videos, visibility) => inBulk(videos.map(({ id }) => id), { action: "set_visibility", visibility });

async function reveal(only) {
  const { visibility, videos: hidden } = await request("GET", `${location.pathname}/hidden`);
  const videos = hidden.filter(({ id }) => !only || id === only);
  if (!videos.length) throw new Error("This page was out of date, so nothing was done.");
  const [what, titles] = [counted(videos.length, "video"), videos.map(({ title }) => title)];
  const consequence = videos.length > 1 ? REACH[visibility] : REACH[visibility].replace("them", "it").replace("their links", "its link");
  if (!(await confirmed(`Make ${what} ${visibility}?`, consequence, `Make ${visibility}`, titles))) return;
  await setVisibility(videos, visibility);

  async function undo() {
    for (const [earlier, some] of Map.groupBy(videos, (video) => video.visibility)) await setVisibility(some, earlier);
    return `${what} hidden again.`;
  }
  return { message: `${what} made ${visibility}.`, undo };
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-reveal]");
  if (button) perform(button, () => reveal(button.dataset.reveal));
});
