"""Captions, from an uploaded file or from inside the video, as WebVTT."""
