/** Sending bytes with tus-js-client, which also remembers unfinished uploads across reloads. */

import { Failure, request, SILENCE_MS, unlessGone } from "../admin/api.js";

const ENDPOINT = "/uploads";
const CHUNK_BYTES = 32 * 2 ** 20; // Well under the 100 MB that common proxies allow a request.

const idOf = (url) => url.split("/").pop();
const remembered = (file) => new tus.Upload(file, { endpoint: ENDPOINT }).findPreviousUploads();

/**
 * The server's record of an upload of this file that an earlier page left unfinished. The library's fingerprint tells
 * only the file, so the record decides whether it was for the same end: a new video, or the one that it `replaces`.
 */
export async function findUnfinished(file, replaces = null) {
  for (const id of (await remembered(file)).map(({ uploadUrl }) => idOf(uploadUrl))) {
    const upload = await request("GET", `/api/uploads/${id}`).catch(unlessGone);
    if (!upload) await forget(file, id);
    else if (upload.replaces === replaces) return upload;
  }
  return null;
}

export async function forget(file, id) {
  for (const { uploadUrl, urlStorageKey } of await remembered(file)) {
    if (idOf(uploadUrl) === id) await tus.defaultOptions.urlStorage.removeUpload(urlStorageKey);
  }
}

/**
 * One try at the rest of a file; with no `id`, at a new upload. It throws a Failure, also when the signal stops it.
 * The signal lets a creation end first, or there would be an upload that this page cannot change or cancel.
 */
export function send(file, { id, metadata, signal, onCreated, onProgress, onAccepted }) {
  let method, response, silence, upload, fail;
  const stop = () => {
    upload.abort();
    fail(new Failure());
  };
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(stop, SILENCE_MS);
  };
  return new Promise((resolve, reject) => {
    fail = reject;
    upload = new tus.Upload(file, {
      endpoint: ENDPOINT,
      uploadUrl: id && `${ENDPOINT}/${id}`,
      metadata,
      chunkSize: CHUNK_BYTES,
      storeFingerprintForResuming: !id,
      retryDelays: null, // The library's own retries soon give up, and ignore Retry-After.
      onBeforeRequest(next) {
        signal.throwIfAborted();
        [method, response] = [next.getMethod(), null];
        heard();
      },
      onAfterResponse(_, answer) {
        response = answer;
        // Left to itself, the library takes any failed HEAD, even a proxy's 502, as a cue to start from byte 0.
        if (method === "HEAD" && answer.getStatus() >= 300) throw new Error("Not now");
      },
      onUploadUrlAvailable: () => id || onCreated(idOf(upload.url)),
      onProgress(bytes) {
        heard();
        onProgress(bytes);
      },
      onChunkComplete: onAccepted,
      onSuccess: resolve,
      onError: () => reject(new Failure(response?.getStatus(), response?.getBody(), response?.getHeader("Retry-After"))),
    });
    signal.addEventListener("abort", () => method === "POST" || stop());
    upload.start();
  }).finally(() => clearTimeout(silence));
}
