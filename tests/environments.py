"""The built-in environments, by name."""

from fs_review.catalog import Catalog

ENVIRONMENTS = Catalog().environments
