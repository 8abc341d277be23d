"""From the reports of players to counts, and from the stored sums to what the admin is shown."""
