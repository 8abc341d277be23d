"""Rows written with plain SQL."""


def insert(site, table, **row):
    site.sql(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(['%s'] * len(row))})", *row.values())
