"""FLV in; fragmented MP4 and playlists out."""
