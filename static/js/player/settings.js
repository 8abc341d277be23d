/** What the settings menu offers at this moment. */

import { clock } from "../format.js";

const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];

export function settings({ video, stream, captions, playback }) {
  const rungName = (level) => level && playback.rung_names[level.height];
  const sections = {
    Quality: [undefined, ...stream.levels.toReversed()].map((level) => ({
      label: level ? (rungName(level) ?? `${Math.min(level.width, level.height)}p`) : "Auto",
      note: level || stream.level ? "" : rungName(stream.playingLevel),
      isChosen: level === stream.level,
      choose: () => (stream.level = level),
    })),
    Speed: SPEEDS.map((speed) => ({
      label: speed === 1 ? "Normal" : `${speed}×`,
      isChosen: speed === video.playbackRate,
      choose: () => (video.playbackRate = speed),
    })),
    Captions: [undefined, ...captions.tracks].map((track) => ({
      label: track?.label ?? "Off",
      isChosen: track === captions.shown,
      choose: () => (captions.shown = track),
    })),
    Audio: stream.audioTracks.map((track) => ({
      label: track.name,
      isChosen: track === stream.audioTrack,
      choose: () => (stream.audioTrack = track),
    })),
    Chapters: playback.chapters.map(({ title, start, end }) => ({
      label: title,
      note: clock(start),
      isChosen: start <= video.currentTime && video.currentTime < end,
      choose: () => (video.currentTime = start),
    })),
  };
  return Object.entries(sections).map(([name, options]) => ({ name, options }));
}
