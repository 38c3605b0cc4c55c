"""Inline XBRL filings, read offline and without their taxonomies."""
