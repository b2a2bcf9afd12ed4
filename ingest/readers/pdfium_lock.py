"""pdfium is not thread-safe, even across documents. Hold this from opening a document to closing it."""

import threading

PDFIUM = threading.RLock()
