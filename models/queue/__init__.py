"""The queue, and every change of a video's place or state in it."""
