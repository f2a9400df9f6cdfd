"""One self-contained page that shows the documents."""

from crfcoref.view.page import join, render

__all__ = ["join", "render"]
