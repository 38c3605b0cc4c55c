"""What really happened: a company, its year of events, and their documents."""
