"""Statements as HTML. Every text that comes from a file or a model is escaped."""

from fs_review.tieout.markup.statements import statements_html, stylesheet

__all__ = ["statements_html", "stylesheet"]
