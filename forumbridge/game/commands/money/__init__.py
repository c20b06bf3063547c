"""Payments and loans."""
