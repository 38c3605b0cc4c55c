"""The spreadsheet-ops environment: reconcile a merchant ledger with a settlement file."""
