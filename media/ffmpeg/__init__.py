"""Running FFmpeg, and all that it is told: commands, filters, colour and x264."""
