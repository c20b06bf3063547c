"""Whole sheets: setting their values, and taking them in and out as CSV."""
