/** The dialog's one choice of collection, which holds for every file that it lists. With none, each folder becomes one. */

import { pickCollection } from "../admin/collection-picker.js";
import { onRender, refresh } from "../admin/live.js";
import { element } from "../dom.js";
import { Folder } from "./folder.js";
import { onSettled, rows, transfers } from "./list.js";
import { inTurn, patiently } from "./turns.js";
import { onVisibility, visibility } from "./visibility.js";

const OPENS_ALL = "Its password opens all its videos, private ones too.";

const button = document.getElementById("upload-collection");
const byFolder = document.getElementById("upload-by-folder");
const lines = document.getElementById("upload-destinations");
const folders = new Map(); // By import key.
const folderOf = new WeakMap(); // By transfer.
let chosen; // Undefined until the admin chooses, and null for none.

const pagesOwn = () => JSON.parse(document.querySelector("[data-upload-to]")?.dataset.uploadTo ?? null);
const collection = () => (chosen === undefined ? pagesOwn() : chosen);
const isByFolder = () => byFolder.checked && !collection();
const listed = () => rows.map(({ transfer }) => transfer);
const foldersOf = (some) => new Set(some.flatMap((transfer) => folderOf.get(transfer) ?? []));

/** Before new transfers are listed. `found` are the preflight's folders. */
export async function direct(fresh, found) {
  for (const each of found) {
    if (!folders.has(each.import_key)) folders.set(each.import_key, new Folder(each));
    for (const transfer of fresh) if (transfer.path.startsWith(`${each.name}/`)) folderOf.set(transfer, folders.get(each.import_key));
  }
  await send(fresh);
}

async function send(some) {
  if (isByFolder()) for (const folder of foldersOf(some)) await patiently(() => folder.open(visibility));
  for (const transfer of some) {
    const own = isByFolder() && folderOf.get(transfer)?.collection;
    // An upload that resumes stays bound for where it was, unless the admin has since chosen on this page.
    const earlier = chosen === undefined && byFolder.checked ? transfer.begunFor : null;
    transfer.setCollection((collection() || own)?.id ?? earlier);
  }
}

async function closeUnused() {
  const inUse = [...transfers].filter((transfer) => transfer.isBusy).concat(listed());
  const wanted = new Set(inUse.map(({ membership }) => membership.collection));
  const leaving = foldersOf(inUse.filter((transfer) => !transfer.hasStoredCollection));
  const unused = [...folders.values()].filter((folder) => folder.collection && !wanted.has(folder.collection.id) && !leaving.has(folder));
  for (const folder of unused) await patiently(() => folder.close());
  const known = foldersOf(inUse);
  for (const [key, folder] of folders) if (!folder.collection && !known.has(folder)) folders.delete(key);
  if (unused.length) refresh();
}

function describe({ name, collection: made, refusal }) {
  if (!made) return refusal ? element("small", { className: "warn toned" }, `“${name}” does not become a collection. ${refusal}`) : [];
  const link = element("a", { href: `/admin/collections/${made.id}` }, made.title);
  return element("p", {}, element("small", {}, "The folder goes into the collection ", link, `, which is ${made.visibility}. `, made.has_password ? OPENS_ALL : ""));
}

export function draw() {
  const target = collection();
  const shown = isByFolder() ? [...foldersOf(listed())] : [];
  const isResumed = listed().some(({ begunFor, membership }) => begunFor && begunFor === membership.collection);
  const otherwise = shown.some((folder) => folder.collection) ? "By folder" : isResumed ? "As begun" : "None";
  button.querySelector("span").textContent = target?.title ?? otherwise;
  byFolder.closest("label").hidden = Boolean(target);
  const warning = target?.has_password ? [element("small", { className: "warn toned" }, OPENS_ALL)] : [];
  const fresh = element("div", {}, ...(isByFolder() ? shown.flatMap(describe) : warning));
  if (fresh.innerHTML !== lines.innerHTML) lines.replaceChildren(...fresh.childNodes); // A link may have the focus.
}

function apply() {
  draw();
  inTurn(() => send(listed()).then(closeUnused).finally(draw));
}

let isTidying = false;
function tidy() {
  if (!folders.size) return draw();
  if (isTidying) return;
  isTidying = true;
  inTurn(() => {
    isTidying = false;
    return closeUnused().finally(draw);
  });
}

button.addEventListener("click", async () => {
  const picked = await pickCollection({ heading: "Upload into a collection", none: "No collection" });
  if (picked === undefined) return;
  chosen = picked;
  apply();
});
byFolder.addEventListener("change", apply);
onVisibility(() => folders.size && apply());
onSettled(tidy);
onRender(draw);
