/** One file's way to the server by tus. It goes on by itself after anything that may pass. */

const CHUNK_BYTES = 32 * 2 ** 20; // Well under the 100 MB that common proxies allow a request.
const SILENCE_MS = 30_000; // A connection that dies without a word is given up after this long.
const SPEED_WINDOW_MS = 4000;
const GONE = [404, 410];
const REFUSED = [400, 403, 412, 413, 415, 422, 507];

/** Its `state` is one of waiting, sending, stalled, paused, refused, sent and cancelled. */
export class Transfer {
  state = "waiting";
  reason = ""; // Why it is stalled or refused.
  bytesSent = 0;
  #upload;
  #onChange;
  #response = null; // To the request under way.
  #failures = 0;
  #samples = [];
  #timer;

  constructor(file, visibility, onChange) {
    this.file = file;
    this.#onChange = onChange;
    this.#upload = new tus.Upload(file, {
      endpoint: "/uploads",
      metadata: { filename: file.name.toWellFormed(), visibility },
      chunkSize: CHUNK_BYTES,
      removeFingerprintOnSuccess: true,
      retryDelays: null, // The library's own retries soon give up, and ignore Retry-After.
      onBeforeRequest: () => (this.#response = null),
      onAfterResponse: (request, response) => {
        this.#response = response;
        // Left to itself, the library takes any failed HEAD, even a proxy's 502, as a cue to start from byte 0.
        const status = response.getStatus();
        if (request.getMethod() === "HEAD" && status >= 300 && !GONE.includes(status)) throw new Error("Not now");
      },
      onChunkComplete: () => (this.#failures = 0),
      onProgress: (bytes) => this.#progressed(bytes),
      onSuccess: () => this.#enter("sent"),
      onError: () => this.#failed(),
    });
  }

  /** Take up an upload of the same file that an earlier page left unfinished, and give its metadata. */
  async adoptEarlier() {
    const [earlier] = await this.#upload.findPreviousUploads();
    if (!earlier) return null;
    this.#upload.resumeFromPreviousUpload(earlier);
    if (this.#upload.options.metadata.visibility !== "private" || earlier.metadata.visibility === "private") {
      return earlier.metadata;
    }
    // An upload's visibility is fixed when it begins, and a private video must never be open for a moment.
    await this.#upload.abort(true).catch(() => {});
    this.#upload.url = null;
    return null;
  }

  get videoId() {
    return this.#upload.url.split("/").pop();
  }

  /** Bytes a second, lately. */
  get speed() {
    const [first, last] = [this.#samples[0], this.#samples.at(-1)];
    return first && last.at > first.at ? ((last.bytes - first.bytes) / (last.at - first.at)) * 1000 : 0;
  }

  start() {
    this.#samples = [];
    this.#upload.abort();
    this.#upload.start();
    if (this.state !== "stalled") this.#enter("sending");
    this.#restartIn(SILENCE_MS);
  }

  pause() {
    this.#upload.abort();
    this.#enter("paused");
  }

  resume() {
    this.#enter("waiting");
  }

  cancel() {
    this.#upload.abort(true).catch(() => {}); // If the server cannot be told, the bytes expire there.
    this.#enter("cancelled");
  }

  #enter(state, reason = "") {
    clearTimeout(this.#timer);
    Object.assign(this, { state, reason });
    this.#onChange();
  }

  #restartIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.start(), milliseconds);
  }

  get #isActive() {
    return this.state === "sending" || this.state === "stalled";
  }

  #progressed(bytes) {
    if (!this.#isActive) return;
    const at = performance.now();
    this.bytesSent = bytes;
    this.#samples.push({ at, bytes });
    while (this.#samples.length > 2 && at - this.#samples[0].at > SPEED_WINDOW_MS) this.#samples.shift();
    this.#enter("sending");
    this.#restartIn(SILENCE_MS);
  }

  async #failed() {
    const response = this.#response;
    // A file that has moved fails just as a lost connection does.
    const isReadable = await this.file.slice(0, 1).arrayBuffer().catch(() => false);
    if (!this.#isActive) return;
    if (!isReadable) return this.#enter("refused", "This is a folder, or a file that has been moved or changed.");
    if (REFUSED.includes(response?.getStatus())) return this.#enter("refused", explain(response));
    this.#enter("stalled", explain(response));
    const seconds = Number(response?.getHeader("Retry-After")) || Math.min(10, 0.5 * 2 ** this.#failures++);
    this.#restartIn(seconds * 1000);
  }
}

function explain(response) {
  if (!response) return "The connection is lost. The upload goes on when it is back.";
  if (response.getStatus() === 401) return "You are signed out. Sign in again in another tab, and it goes on.";
  try {
    return JSON.parse(response.getBody()).error.message;
  } catch {
    return `The server answered with status ${response.getStatus()}.`;
  }
}
