/** The files that were dropped or chosen, each as `{ file, path }`. A path starts at the folder that was chosen. */

/** The same for a file that is chosen again. */
export const identity = ({ name, size, lastModified }) => `${size} ${lastModified} ${name}`;

export const chosenFiles = (input) => [...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

/** Call it during the event, after which the browser closes the list. */
export async function droppedFiles({ items }) {
  const drops = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const lists = drops.map(([entry, file]) => (entry?.isDirectory ? filesOf(entry) : [{ file, path: file.name }]));
  return (await Promise.all(lists)).flat();
}

/** What cannot be read comes with no `file`. */
async function filesOf(entry) {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) return [{ file: await new Promise((...settle) => entry.file(...settle)), path }];
    const [reader, entries] = [entry.createReader(), []];
    // Each call gives only some of them, and none at the end.
    for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) entries.push(...some);
    return (await Promise.all(entries.map(filesOf))).flat();
  } catch {
    return [{ path }];
  }
}
