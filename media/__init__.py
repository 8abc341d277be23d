"""Everything that touches FFmpeg or a media format: paths and values in, paths and values out."""
