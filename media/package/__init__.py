"""FLV in; fragmented MP4, playlists and ordinary MP4 out."""
