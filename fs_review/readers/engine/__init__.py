"""The one engine that infers a statement's structure: its sums, and the roles of its lines.

Each format fills a `Draft` for each table, with whatever hints it has. It calls `infer` on each,
and then `link` on them all.
"""
