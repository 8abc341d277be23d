"""The tables, and every change of a video's state. The database is the only truth."""
