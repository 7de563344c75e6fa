"""Backups, restoring them on either database, and upgrading the schema safely.

A backup is a zip of `manifest.json`, `tables/APP.MODEL.jsonl` and `files/NAME`. Tables are read and
written through the models as the backup's own migrations define them, so a later release restores
it into that schema and then migrates it forward, as it would a database.
"""
