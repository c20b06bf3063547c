"""The files that the GM imports and exports: sheets as a spreadsheet, and the campaign as JSON."""
