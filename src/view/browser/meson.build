sources += files('browser.c', 'listing.c', 'outline.c', 'pane.c', 'table_text.c', 'terminal.c')
