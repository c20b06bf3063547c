"""CSV files and workbooks as rows of cells. Nothing here knows what a column means."""
