/* The controlling terminal as a grid of text and a source of keys. It hides ncurses. */
#pragma once

#include <signal.h>
#include <termios.h>

#include "base/error.h"
#include "base/text.h"

/* What gives the terminal back to the shell. Zeroed, it does nothing. */
struct terminal_undo {
	volatile sig_atomic_t is_due;
	int fd;
	struct termios modes;
	char codes[256];
	size_t code_length;
};

/* Safe in a signal handler. */
void terminal_undo(struct terminal_undo *undo);

/* Other keys are their characters. */
enum {
	PRESS_TAB = '\t',
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = '\033',
	PRESS_UP = 0x110000,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACK_TAB,
	PRESS_BACKSPACE,
	PRESS_HELP,
	PRESS_NOTHING, /* but the screen may have changed its size */
	PRESS_HANGUP,  /* no key will ever come */
};

enum ink { INK_PLAIN, INK_HOT, INK_WARM, INK_WARNING, INK_QUIET, INK_STRONG };

struct terminal;

/* Keeps `undo` up to date until it is closed. */
MUST_CHECK struct error *terminal_open(bool colour, struct terminal_undo *undo,
				       struct terminal **result);
void terminal_close(struct terminal *terminal);

int terminal_height(const struct terminal *terminal);
int terminal_width(const struct terminal *terminal);

/* Blanks a line. What is then written to it loses its first `hidden` columns, and the excess. */
void terminal_begin_line(struct terminal *terminal, int line, size_t hidden, bool reversed);
/* Takes escaped text, which may hold the colour codes of the text views, and empties it. */
void terminal_write(struct terminal *terminal, enum ink ink, struct text *text);
/* The same, cut or padded to so many columns. */
void terminal_write_cell(struct terminal *terminal, enum ink ink, struct text *text,
			 size_t columns);
/* How many the text takes. */
size_t terminal_columns(struct bytes text);

/* Whether `part` is in such text, and not in one of its codes. */
bool terminal_text_has(struct bytes text, struct bytes part);

/* Shows what was written, and waits. */
int terminal_read_key(struct terminal *terminal);
