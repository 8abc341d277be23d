"""Reading containers and bitstreams without FFmpeg."""
