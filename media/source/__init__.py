"""What an upload holds: probing, packet scans, tracks and truncation."""
