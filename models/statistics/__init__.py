"""Plays, watch time, retention and referrers, as sums. No row tells of one viewer."""
