"""Shared collections of documents: putting files in, and finding passages.

Nothing here imports numpy or FAISS, or creates a folder, until a collection has documents.
"""

from ingest.documents.catalogue import (
    collections,
    list_documents,
    page_text,
    pages,
    status,
    stored,
    surroundings,
    was_used,
)
from ingest.documents.finding import Found, find, search
from ingest.documents.ingesting import add_upload, ingest, remove
from ingest.documents.shelf import DEFAULT_COLLECTION
from ingest.documents.updating import Report

__all__ = [
    "DEFAULT_COLLECTION",
    "Found",
    "Report",
    "add_upload",
    "collections",
    "find",
    "ingest",
    "list_documents",
    "page_text",
    "pages",
    "remove",
    "search",
    "status",
    "stored",
    "surroundings",
    "was_used",
]
