"""From a plan to segments, a span at a time."""
