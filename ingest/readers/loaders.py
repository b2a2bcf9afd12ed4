"""The one adapter to `langchain-community` and `unstructured`, kept offline and in memory."""

import importlib
import os
import warnings
from functools import cache
from typing import Any

from langchain_core.documents import Document

# unstructured reports its use to its makers unless this is set before it is imported.
os.environ["DO_NOT_TRACK"] = os.environ.get("DO_NOT_TRACK", "").strip() or "true"
os.environ.setdefault("UNSTRUCTURED_DISABLE_NOTICE", "1")  # An advertisement.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=".*being sunset", category=DeprecationWarning)
    from langchain_community.document_loaders.unstructured import UnstructuredBaseLoader


@cache
def _blank_pipeline() -> Any:
    import spacy

    pipeline = spacy.blank("xx")
    pipeline.add_pipe("sentencizer")
    return pipeline


class _MemoryLoader(UnstructuredBaseLoader):
    """The stock loaders want a path, and an attachment must not reach the disk unmasked."""

    def __init__(self, kind: str, **options: Any) -> None:
        super().__init__(mode="elements", **options)
        self.kind = kind

    def _get_elements(self) -> list[Any]:
        # A private seam, pinned by a test: left alone, it downloads and installs an English spaCy model.
        vars(importlib.import_module("unstructured.nlp.tokenize"))["_get_nlp"] = _blank_pipeline
        module = importlib.import_module(f"unstructured.partition.{self.kind}")
        return list(getattr(module, f"partition_{self.kind}")(languages=["kor"], **self.unstructured_kwargs))

    def _get_metadata(self) -> dict[str, Any]:
        return {}


def elements(kind: str, **options: Any) -> list[Document]:
    """The paragraphs and tables that `unstructured.partition.<kind>` finds."""
    return _MemoryLoader(kind, **options).load()
