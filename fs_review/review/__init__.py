"""The fs-review environment: statements, their checks, planted defects and the reward."""
