"""A support manual as entries, and the one entry, if any, that answers a customer's question."""

from ingest.manual.entries import Entry, load
from ingest.manual.matching import Match, rank

__all__ = ["Entry", "Match", "load", "rank"]
