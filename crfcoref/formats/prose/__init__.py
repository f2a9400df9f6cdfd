"""Web pages, Word files and PDFs, read for their prose. They need the extra `documents`."""
