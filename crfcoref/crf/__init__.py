"""The engine under every stage: tables, templates, training and decoding. It knows no linguistics."""
