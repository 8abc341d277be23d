/** Sorting files into videos and their captions. The server does it, by the rules of `onereel upload`. */

import { request } from "../admin/api.js";
import { findUnfinished } from "./sending.js";

const NAMES_SHOWN = 3;

/** The server's answer, with the chosen files in place of their indexes. */
export async function sortFiles(chosen) {
  const files = chosen.map(({ file, path }) => ({ path: path.toWellFormed(), size: file.size }));
  const answer = await request("POST", "/api/uploads/preflight", { files });
  return {
    videos: answer.videos.map(({ file, captions, ...rest }) => ({
      ...rest,
      ...chosen[file],
      captions: Object.entries(captions).map(([language, index]) => [language, chosen[index].file]),
    })),
    folders: answer.folders,
    unmatched: answer.unmatched_captions.map((index) => chosen[index]),
    skipped: answer.skipped.map((index) => chosen[index]),
  };
}

/** Give each video the upload of its file that an earlier page left unfinished, if there is one. */
export async function findEarlierUploads(videos) {
  const adopted = new Set();
  for (const video of videos) {
    const upload = await findUnfinished(video.file);
    // Copies of a file look alike to the browser, and must not share an upload.
    if (upload && !adopted.has(upload.id)) adopted.add((video.unfinished = upload).id);
  }
}

/** Sentences about the files that will not be sent. */
export function describeLeftOut({ unmatched, skipped, unreadable }) {
  return [
    [unmatched, "These captions have no video of the same name here", "Drop the video too, or add them on its page."],
    [skipped, "These were left out", "If one is a video, drop it by itself."],
    [unreadable, "These cannot be read", ""],
  ].flatMap(([files, what, advice]) => (files.length ? `${what}: ${names(files)}. ${advice}` : []));
}

function names(files) {
  const shown = files.slice(0, NAMES_SHOWN).map(({ path }) => path.split("/").pop()).join(", ");
  return files.length > NAMES_SHOWN ? `${shown} and ${files.length - NAMES_SHOWN} more` : shown;
}
