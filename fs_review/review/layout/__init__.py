"""Statements and notes drawn up from the books, in one company's house style."""
