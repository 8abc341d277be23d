"""Everything that speaks HTTP. Errors become responses here."""
