"""Level 6: a group's annual report. Industries and wordings are data, and share one layout."""
