"""Worlds of records, for any business."""
