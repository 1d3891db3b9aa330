/* What every screen is: a title, headings, a scrolling list with a cursor, and a line of status. */
#pragma once

#include "view/browser/terminal.h"

/* Shared by all panes. */
struct screen {
	struct terminal *terminal;
	struct text text;    /* for whoever writes to the terminal */
	struct text message; /* escaped; it replaces the hints until the next key */
	bool wants_table;    /* the user is leaving all annotated code */
	bool is_over;	     /* the user is leaving */
};

struct pane;

struct pane_style {
	void (*put_title)(const struct pane *pane, struct text *text);
	void (*draw_headings)(const struct pane *pane); /* may be NULL */
	void (*draw_line)(const struct pane *pane, size_t index);
	const char *hints;
};

struct pane {
	struct screen *screen;
	const struct pane_style *style;
	void *owner;
	size_t count, cursor, top;
	size_t hidden; /* columns that are scrolled out to the left */
};

/* Draws the pane and waits for a key. One that only moves or shows help gives PRESS_NOTHING. */
int pane_read_key(struct pane *pane);
/* Puts the cursor on a line, in the middle of the screen unless that line is in view. */
void pane_jump(struct pane *pane, size_t index);
/* Lets the user type into `answer`. Escape leaves it empty, and gives false. */
bool pane_ask(struct pane *pane, const char *question, struct text *answer);

/* Appends a share, such as "  12.34%", to the screen's text. */
void screen_put_share(struct screen *screen, u64 part, u64 whole, int width);
