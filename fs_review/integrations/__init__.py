"""Adapters for training and evaluation harnesses. Each imports its framework only when used."""
