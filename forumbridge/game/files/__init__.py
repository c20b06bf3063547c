"""The files that the GM imports and exports: sheets as CSV, and the campaign as JSON."""
