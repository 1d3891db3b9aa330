#include "view/browser/terminal.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/library.h"
#include "view/colour.h"

/* clang-format off */
#define FUNCTIONS(F)                                                                         \
	F(newterm) F(delscreen) F(endwin) F(newwin) F(cbreak) F(noecho) F(keypad) F(curs_set) \
	F(set_escdelay) F(tigetstr) F(start_color) F(use_default_colors) F(init_pair)         \
	F(getmaxx) F(getmaxy) F(wmove) F(whline) F(wattr_set) F(waddnwstr) F(wget_wch)        \
	F(clearok) F(wtimeout) F(unget_wch)
/* clang-format on */

enum { ESCAPE_DELAY_MS = 50, CONTROL_L = '\f', DELETE = 0x7f };

struct terminal {
	struct {
		FUNCTIONS(LIBRARY_POINTER)
	} curses;
	struct terminal_undo *undo;
	FILE *device;
	SCREEN *screen;
	WINDOW *window;
	bool colour;

	/* The line that is being written. */
	int line;
	size_t column, hidden;
	bool reversed;
};

void terminal_undo(struct terminal_undo *undo)
{
	/* After Ctrl-Z, the terminal is the shell's already. */
	if (undo->is_due && tcgetpgrp(undo->fd) == getpgrp()) {
		(void)!file_write(undo->fd, undo->codes, undo->code_length);
		tcsetattr(undo->fd, TCSANOW, &undo->modes);
	}
	undo->is_due = false;
}

static void learn_undo_codes(struct terminal *terminal)
{
	/* Plain text, a visible cursor, the usual keys, the shell's screen. */
	static const char *const names[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
	struct terminal_undo *undo = terminal->undo;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *code = terminal->curses.tigetstr(names[i]);

		for (; code && *code && undo->code_length < sizeof(undo->codes); code++) {
			bool is_delay = code[0] == '$' && code[1] == '<' && strchr(code, '>');

			if (is_delay)
				code = strchr(code, '>');
			else
				undo->codes[undo->code_length++] = *code;
		}
	}
}

static bool start_colour(struct terminal *terminal)
{
	static const short colours[] = {[INK_HOT] = COLOR_RED,
					[INK_WARM] = COLOR_GREEN,
					[INK_WARNING] = COLOR_YELLOW,
					[INK_QUIET] = COLOR_CYAN};

	if (terminal->curses.start_color() == ERR || terminal->curses.use_default_colors() == ERR)
		return false;
	for (size_t ink = INK_HOT; ink < COUNT_OF(colours); ink++)
		terminal->curses.init_pair((short)ink, colours[ink], -1);
	return true;
}

static struct error *start(struct terminal *terminal, bool colour)
{
	struct terminal_undo *undo = terminal->undo;

	TRY(library_load("libncursesw.so.6", "libncursesw6", LIBRARY_NAMES(FUNCTIONS),
			 &terminal->curses));
	/* Standard input may hold the recording. */
	terminal->device = fopen("/dev/tty", "r+e");
	if (!terminal->device || tcgetattr(fileno(terminal->device), &undo->modes) < 0)
		return error_from_errno("cannot open the terminal");
	undo->fd = fileno(terminal->device);
	undo->is_due = true;
	/* All our output is UTF-8, whatever the locale says. */
	(void)setlocale(LC_CTYPE, "C.UTF-8");
	terminal->screen = terminal->curses.newterm(NULL, terminal->device, terminal->device);
	if (!terminal->screen || !terminal->curses.tigetstr("cup"))
		return error_new(ERROR_FAILED,
				 "TERM names no known terminal that can move its cursor");
	learn_undo_codes(terminal);
	TRY_ALLOC(terminal->window = terminal->curses.newwin(0, 0, 0, 0));
	terminal->curses.cbreak();
	terminal->curses.noecho();
	terminal->curses.keypad(terminal->window, true);
	terminal->curses.set_escdelay(ESCAPE_DELAY_MS);
	terminal->curses.curs_set(0);
	terminal->colour = colour && start_colour(terminal);
	return NULL;
}

struct error *terminal_open(bool colour, struct terminal_undo *undo, struct terminal **result)
{
	struct terminal *terminal = calloc(1, sizeof(*terminal));

	TRY_ALLOC(terminal);
	terminal->undo = undo;

	struct error *error = start(terminal, colour);

	if (error)
		terminal_close(terminal);
	else
		*result = terminal;
	return error;
}

void terminal_close(struct terminal *terminal)
{
	if (!terminal)
		return;
	if (terminal->screen) {
		terminal->curses.endwin();
		terminal->curses.delscreen(terminal->screen);
	}
	terminal->undo->is_due = false;
	if (terminal->device)
		(void)fclose(terminal->device);
	free(terminal);
}

int terminal_height(const struct terminal *terminal)
{
	return terminal->curses.getmaxy(terminal->window);
}

int terminal_width(const struct terminal *terminal)
{
	return terminal->curses.getmaxx(terminal->window);
}

static void take_ink(struct terminal *terminal, enum ink ink)
{
	bool coloured = terminal->colour && !terminal->reversed && ink != INK_STRONG;
	attr_t attributes = terminal->reversed ? A_REVERSE : A_NORMAL;

	terminal->curses.wattr_set(terminal->window, attributes | (ink == INK_STRONG ? A_BOLD : 0),
				   (short)(coloured ? ink : INK_PLAIN), NULL);
}

void terminal_begin_line(struct terminal *terminal, int line, size_t hidden, bool reversed)
{
	terminal->line = line;
	terminal->column = 0;
	terminal->hidden = hidden;
	terminal->reversed = reversed;
	take_ink(terminal, INK_PLAIN);
	if (terminal->curses.wmove(terminal->window, line, 0) != ERR)
		terminal->curses.whline(terminal->window, ' ' | (reversed ? A_REVERSE : A_NORMAL),
					terminal_width(terminal));
}

/* Takes a character off the text and gives its columns. What the locale lacks becomes '?'. */
static size_t take_character(struct bytes *text, wchar_t *character)
{
	size_t length = mbrtowc(character, (const char *)text->data, text->size, &(mbstate_t){0});
	int columns = length && length <= text->size ? wcwidth(*character) : -1;

	if (columns < 0) {
		*character = '?';
		for (length = 1; length < text->size && (text->data[length] & 0xc0) == 0x80;)
			length++;
	}
	*text = (struct bytes){text->data + length, text->size - length};
	return columns < 0 ? 1 : (size_t)columns;
}

size_t terminal_columns(struct bytes text)
{
	size_t columns = 0;

	for (wchar_t character; text.size;)
		columns += take_character(&text, &character);
	return columns;
}

/* Takes a colour code off the text, if it begins with one. That of a reset leaves `ink` alone. */
static bool take_code(struct bytes *text, enum ink *ink)
{
	static const char *const codes[] = {[INK_HOT] = ANSI_RED,
					    [INK_WARM] = ANSI_GREEN,
					    [INK_WARNING] = ANSI_YELLOW,
					    [INK_QUIET] = ANSI_CYAN,
					    [INK_STRONG] = ANSI_BOLD};
	const u8 *end = text->data[0] == '\033' ? memchr(text->data, 'm', text->size) : NULL;

	if (!end)
		return false;
	for (enum ink each = INK_HOT; each <= INK_STRONG; each++)
		if (bytes_start_with(*text, codes[each]))
			*ink = each;
	*text = (struct bytes){end + 1, text->size - (size_t)(end + 1 - text->data)};
	return true;
}

bool terminal_text_has(struct bytes text, struct bytes part)
{
	for (enum ink ink; text.size && text.size >= part.size;) {
		if (take_code(&text, &ink))
			continue;
		if (memcmp(text.data, part.data, part.size) == 0)
			return true;
		text = (struct bytes){text.data + 1, text.size - 1};
	}
	return false;
}

/* Stops before the column `end`. */
static void write_until(struct terminal *terminal, enum ink ink, struct text *text, size_t end)
{
	size_t edge = terminal->hidden + (size_t)terminal_width(terminal);

	take_ink(terminal, ink);
	for (struct bytes rest = text_bytes(text); rest.size && terminal->column < edge;) {
		enum ink coded = ink;

		if (take_code(&rest, &coded)) {
			take_ink(terminal, coded);
			continue;
		}

		wchar_t character;
		size_t at = terminal->column, columns = take_character(&rest, &character);

		terminal->column += columns;
		if (terminal->column > MIN(end, edge))
			break;
		if (at >= terminal->hidden &&
		    terminal->curses.wmove(terminal->window, terminal->line,
					   (int)(at - terminal->hidden)) != ERR)
			terminal->curses.waddnwstr(terminal->window, &character, 1);
	}
	text->length = 0;
}

void terminal_write(struct terminal *terminal, enum ink ink, struct text *text)
{
	write_until(terminal, ink, text, SIZE_MAX);
}

void terminal_write_cell(struct terminal *terminal, enum ink ink, struct text *text, size_t columns)
{
	size_t end = terminal->column + columns;

	write_until(terminal, ink, text, end);
	terminal->column = end;
}

static int translate(wint_t code)
{
	static const struct {
		wint_t code;
		int key;
	} keys[] = {
		{KEY_UP, PRESS_UP},	    {KEY_DOWN, PRESS_DOWN},
		{KEY_LEFT, PRESS_LEFT},	    {KEY_RIGHT, PRESS_RIGHT},
		{KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
		{KEY_HOME, PRESS_HOME},	    {KEY_END, PRESS_END},
		{KEY_BTAB, PRESS_BACK_TAB}, {KEY_BACKSPACE, PRESS_BACKSPACE},
		{KEY_ENTER, PRESS_ENTER},   {KEY_F(1), PRESS_HELP},
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i].code == code)
			return keys[i].key;
	return PRESS_NOTHING;
}

/* 0 if none is waiting. */
static wint_t waiting_character(struct terminal *terminal)
{
	wint_t code = 0;

	terminal->curses.wtimeout(terminal->window, 0);
	if (terminal->curses.wget_wch(terminal->window, &code) != OK)
		code = 0;
	terminal->curses.wtimeout(terminal->window, -1);
	return code;
}

/*
 * A key that terminfo does not list must not count as Escape. The first arrow after a suspension
 * is such a key, since ncurses switches the keypad back only then.
 */
static int read_after_escape(struct terminal *terminal)
{
	static const int arrows[] = {PRESS_UP, PRESS_DOWN, PRESS_RIGHT, PRESS_LEFT};
	wint_t code = waiting_character(terminal);

	if (code != '[' && code != 'O') {
		if (code)
			terminal->curses.unget_wch((wchar_t)code);
		return PRESS_ESCAPE;
	}
	do
		code = waiting_character(terminal);
	while (code >= ' ' && code < '@');
	return code >= 'A' && code <= 'D' ? arrows[code - 'A'] : PRESS_NOTHING;
}

int terminal_read_key(struct terminal *terminal)
{
	wint_t code = 0;

	errno = 0;

	int kind = terminal->curses.wget_wch(terminal->window, &code);

	/* A signal or a byte that is no character gives ERR too, but leaves the terminal there. */
	if (kind == ERR)
		return errno != EIO && isatty(terminal->undo->fd) ? PRESS_NOTHING : PRESS_HANGUP;
	if (kind == KEY_CODE_YES)
		return translate(code);
	if (code == PRESS_ESCAPE)
		return read_after_escape(terminal);
	if (code == CONTROL_L)
		terminal->curses.clearok(terminal->window, true);
	return code == DELETE || code == '\b' ? PRESS_BACKSPACE : (int)code;
}
