/** The viewer's choice of captions, which outlives being switched off, and a track being loaded again. */

const primary = (language) => language.toLowerCase().split("-")[0];

export class Captions {
  #video;
  #isOn = false;
  language; // The last that was shown.

  constructor(root, video) {
    this.#video = video;
    // The controls would choose a language afresh each time, by way of storage that a sandbox forbids.
    const toggle = (event) => {
      event.stopPropagation();
      this.shown = this.shown ? undefined : this.#preferred;
    };
    root.addEventListener("mediatogglesubtitlesrequest", toggle, { capture: true });
    // A browser that plays HLS itself makes them anew for each stream, in its own time.
    video.textTracks.addEventListener("addtrack", () => this.restore());
    video.textTracks.addEventListener("change", () => {
      // When a track is added, Chromium may show one that it prefers beside the viewer's.
      if (this.#chosen?.mode === "showing") this.shown = this.#chosen;
      else this.#note(); // A browser's own menu, as in an iPhone's full screen, also changes them.
    });
  }

  get tracks() {
    const tracks = [...this.#video.textTracks].filter(({ kind }) => kind === "subtitles");
    return tracks.sort((a, b) => a.language.localeCompare(b.language)); // One that was loaded again is last.
  }

  /** Undefined stands for off. */
  get shown() {
    return this.tracks.find(({ mode }) => mode === "showing");
  }

  set shown(track) {
    for (const each of this.tracks) each.mode = each === track ? "showing" : "disabled";
    this.#note();
  }

  /** After the tracks have changed. */
  restore() {
    if (this.#isOn && !this.shown) this.shown = this.#chosen;
  }

  get #chosen() {
    return this.tracks.find(({ language }) => language === this.language);
  }

  get #preferred() {
    const { tracks } = this;
    const inLanguage = (wanted) => [
      ...tracks.filter(({ language }) => language === wanted),
      ...tracks.filter(({ language }) => primary(language) === primary(wanted)),
    ];
    return [this.language ?? [], navigator.languages].flat().flatMap(inLanguage)[0] ?? tracks[0];
  }

  #note() {
    const { shown } = this;
    this.language = shown?.language ?? this.language;
    if (this.#chosen) this.#isOn = Boolean(shown); // A track that is missing was not switched off.
  }
}
