"""Financial statements in a workbook or a CSV file, as people and their packages lay them out."""
