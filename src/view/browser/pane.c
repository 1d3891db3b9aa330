#include "view/browser/pane.h"

#include <limits.h>
#include <wchar.h>
#include <wctype.h>

#include "base/escape.h"
#include "view/share.h"

enum { SCROLL_STEP = 8, SHORTEST_WITH_BARS = 4 };

static const char *const help[] = {
	"Everywhere",
	"  Up Down      move; also j k, PgUp PgDn Space, Home End",
	"  Left Right   scroll sideways; also < >",
	"  Esc Left     go back, or undo the last zoom or search",
	"  q            back to the table; from there, quit",
	"",
	"In the table",
	"  Enter +      open or close one level of callers or callees",
	"  e c          open or close all levels below this line",
	"  E C          the same for the whole table",
	"  i            turn the graphs over: callers or callees",
	"  /            show only the rows that contain a text",
	"  t d          zoom into this line's thread or binary, or out",
	"  Tab          the next event; Shift-Tab: the one before",
	"  a            annotate this function",
	"",
	"In annotated code",
	"  Enter        follow a branch or a call",
	"  H            the hottest line",
	"  Tab          the next hottest; Shift-Tab: the one before",
	"  / n          search, and search on",
};

/* The lines above the list. A very low screen has only the list. */
static int bar_height(const struct pane *pane)
{
	if (terminal_height(pane->screen->terminal) < SHORTEST_WITH_BARS)
		return 0;
	return pane->style->draw_headings ? 2 : 1;
}

static size_t list_height(const struct pane *pane)
{
	int bars = bar_height(pane);

	return (size_t)(terminal_height(pane->screen->terminal) - (bars ? bars + 1 : 0));
}

static void keep_cursor_in_view(struct pane *pane)
{
	size_t height = list_height(pane);

	pane->cursor = MIN(pane->cursor, MAX(pane->count, 1) - 1);
	pane->top = MIN(pane->top, MAX(pane->count, height) - height);
	pane->top = MIN(pane->top, pane->cursor);
	if (pane->cursor >= pane->top + height)
		pane->top = pane->cursor + 1 - height;
}

static void draw_bars(const struct pane *pane)
{
	struct screen *screen = pane->screen;
	struct terminal *terminal = screen->terminal;

	terminal_begin_line(terminal, 0, 0, true);
	pane->style->put_title(pane, &screen->text);
	terminal_write(terminal, INK_STRONG, &screen->text);
	if (pane->style->draw_headings) {
		terminal_begin_line(terminal, 1, pane->hidden, false);
		pane->style->draw_headings(pane);
	}
	terminal_begin_line(terminal, terminal_height(terminal) - 1, 0, false);
	if (screen->message.length)
		text_add(&screen->text, screen->message.data, screen->message.length);
	else
		text_put(&screen->text, pane->style->hints);
	terminal_write(terminal, screen->message.length ? INK_STRONG : INK_QUIET, &screen->text);
}

static int draw_and_read(struct pane *pane)
{
	struct screen *screen = pane->screen;

	keep_cursor_in_view(pane);
	if (bar_height(pane))
		draw_bars(pane);
	for (size_t i = 0; i < list_height(pane); i++) {
		size_t index = pane->top + i;

		terminal_begin_line(screen->terminal, bar_height(pane) + (int)i, pane->hidden,
				    index == pane->cursor && index < pane->count);
		if (index < pane->count)
			pane->style->draw_line(pane, index);
	}

	int key = terminal_read_key(screen->terminal);

	if (key != PRESS_NOTHING)
		screen->message.length = 0;
	screen->is_over |= key == PRESS_HANGUP;
	return key;
}

/* False if the key is not one for moving. */
static bool move(struct pane *pane, int key)
{
	size_t page = list_height(pane);

	if (key == PRESS_UP || key == 'k') {
		pane->cursor -= pane->cursor > 0;
	} else if (key == PRESS_DOWN || key == 'j') {
		pane->cursor++;
	} else if (key == PRESS_PAGE_UP) {
		pane->cursor -= MIN(pane->cursor, page);
		pane->top -= MIN(pane->top, page);
	} else if (key == PRESS_PAGE_DOWN || key == ' ') {
		pane->cursor += page;
		pane->top += page;
	} else if (key == PRESS_HOME || key == PRESS_END) {
		pane->cursor = key == PRESS_HOME ? 0 : pane->count;
	} else if (key == PRESS_RIGHT || key == '>') {
		pane->hidden += SCROLL_STEP;
	} else if ((key == PRESS_LEFT || key == '<') && pane->hidden) {
		pane->hidden -= SCROLL_STEP;
	} else {
		return false;
	}
	return true;
}

static void put_help_title(const struct pane *pane UNUSED, struct text *text)
{
	text_put(text, "Keys");
}

static void draw_help_line(const struct pane *pane, size_t index)
{
	text_put(&pane->screen->text, help[index]);
	terminal_write(pane->screen->terminal, help[index][0] == ' ' ? INK_PLAIN : INK_STRONG,
		       &pane->screen->text);
}

static void show_help(struct screen *screen)
{
	static const struct pane_style style = {put_help_title, NULL, draw_help_line, "q back"};
	struct pane pane = {screen, &style, .count = COUNT_OF(help)};
	int key;

	do
		key = draw_and_read(&pane);
	while (key == PRESS_NOTHING || move(&pane, key));
}

int pane_read_key(struct pane *pane)
{
	int key = draw_and_read(pane);

	if (key == '?' || key == 'h' || key == PRESS_HELP)
		show_help(pane->screen);
	else if (!move(pane, key))
		return key;
	return PRESS_NOTHING;
}

void pane_jump(struct pane *pane, size_t index)
{
	size_t height = list_height(pane);

	pane->cursor = index;
	if (index < pane->top || index >= pane->top + height)
		pane->top = index - MIN(index, height / 2);
}

static void edit(struct text *answer, int key)
{
	char bytes[MB_LEN_MAX];

	if (key == PRESS_BACKSPACE) {
		while (answer->length && (answer->data[--answer->length] & 0xc0) == 0x80)
			continue;
	} else if (key < PRESS_UP && iswprint((wint_t)key)) {
		size_t length = wcrtomb(bytes, (wchar_t)key, &(mbstate_t){0});

		text_add(answer, bytes, length <= sizeof(bytes) ? length : 0);
	}
}

bool pane_ask(struct pane *pane, const char *question, struct text *answer)
{
	struct screen *screen = pane->screen;
	int key = PRESS_NOTHING;

	answer->length = 0;
	while (key != PRESS_ENTER && key != PRESS_ESCAPE && !screen->is_over) {
		edit(answer, key);
		screen->message.length = 0;
		text_put(&screen->message, question);
		text_escaped(&screen->message, text_bytes(answer));
		text_char(&screen->message, '_');
		key = draw_and_read(pane);
	}
	if (key != PRESS_ENTER)
		answer->length = 0;
	return key == PRESS_ENTER;
}

void screen_put_share(struct screen *screen, u64 part, u64 whole, int width)
{
	struct output output = {screen->text, .colour = true};

	share_print(&output, part, whole, width);
	screen->text = output.text;
}
