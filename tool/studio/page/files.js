// Files and folders that are dropped or picked, and their way to the server.
import { send } from "./api.js";
import { h } from "./dom.js";

const MAX_FILE_BYTES = 64 * 2 ** 20, UPLOADS_AT_ONCE = 4;

/** @param {FileSystemEntry} entry @returns {Promise<NamedFile[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader(), found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
}

/**
 * A repository's own files may outnumber the recordings in it.
 * @param {NamedFile} named
 */
const isOutsideGit = ({ name }) => !name.split("/").includes(".git");

/** @param {DragEvent} event @returns {Promise<NamedFile[]>} */
export async function droppedFiles({ dataTransfer }) {
  const lists = [...(dataTransfer?.items ?? [])].map((item) => {
    const entry = item.webkitGetAsEntry(), file = item.getAsFile();
    return entry ? filesUnder(entry) : file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat().filter(isOutsideGit);
}

/**
 * Two buttons, for those who do not drag.
 * @param {(files: NamedFile[]) => void} take
 */
export function filePickers(take, kind = "") {
  return [false, true].map((webkitdirectory) => {
    const picker = h("input", {
      id: webkitdirectory ? "folder" : "files", type: "file", hidden: true, multiple: true, webkitdirectory,
      onchange() {
        const files = [...(picker.files ?? [])].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
        picker.value = ""; // or choosing the same files again would go unnoticed
        if (files.length > 0) take(files.filter(isOutsideGit));
      },
    });
    return [picker, h("button", { class: webkitdirectory ? "" : kind, onclick: () => picker.click() }, webkitdirectory ? "Choose a folder" : "Choose files")];
  });
}

/**
 * Returns the number of the batch that they make. Throws on failure.
 * @param {"import" | "streams"} purpose @param {NamedFile[]} files @param {(sent: number) => void} progress
 * @returns {Promise<number>}
 */
export async function upload(purpose, files, progress) {
  const large = files.find(({ file }) => file.size > MAX_FILE_BYTES);
  if (large) throw new Error(`${large.name}: the studio takes files of up to 64 MiB. Use the command line.`);
  const { batch } = await send(`batch?for=${purpose}`, {});
  for (let sent = 0; sent < files.length; sent += UPLOADS_AT_ONCE) {
    progress(sent);
    await Promise.all(files.slice(sent, sent + UPLOADS_AT_ONCE).map(({ name, file }) =>
      send(`upload/file?${new URLSearchParams({ for: purpose, batch, name })}`, file)));
  }
  return batch;
}

/** @param {NamedFile[]} files */
export function describeFiles(files) {
  const tops = [...new Set(files.map(({ name }) => name.split("/")[0]))];
  return tops.slice(0, 3).join(", ") + (tops.length > 3 ? ` and ${tops.length - 3} more` : "");
}
