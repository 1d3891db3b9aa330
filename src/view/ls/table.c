/* The table: whole in a pipe, and on a terminal fitted into one line for each recording or two. */
#include <ctype.h>
#include <locale.h>
#include <wchar.h>

#include "view/colour.h"
#include "view/ls/facts.h"

#define ELLIPSIS "\u2026"

enum {
	GAP = 2,
	INDENT = 4,	      /* of a recording's second line */
	ONE_LINE_WIDTH = 150, /* below it, cutting a row to one line leaves too little */
	WHOLE_PADDING_LIMIT = 60,
};

static const struct column {
	size_t share; /* of the room, among the columns that are cut; 0: never cut */
	bool right;
	bool second_line;
} columns[FACT_COUNT] = {
	[FACT_FILE] = {8},
	[FACT_HOST] = {3},
	[FACT_ARCH] = {4},
	[FACT_KERNEL] = {4, .second_line = true},
	[FACT_DURATION] = {.right = true},
	[FACT_SIZE] = {.right = true},
	[FACT_STATE] = {.second_line = true},
	[FACT_EVENTS] = {6, .second_line = true},
	[FACT_COMMAND] = {10, .second_line = true},
};

struct table_view {
	struct output *output;
	bool fitted, two_lines;
	size_t widths[FACT_COUNT]; /* 0: the column is left out */
	struct text cell;
};

/* Passes characters until the next would exceed `room`. Returns the columns that they take. */
static size_t advance(struct bytes *text, size_t room)
{
	size_t used = 0;

	while (text->size) {
		size_t length = 1, width = 1;
		wchar_t character;

		if (text->data[0] >= 0x80) {
			length = mbrtowc(&character, (const char *)text->data, text->size,
					 &(mbstate_t){0});
			if (length > text->size)
				length = 1;
			else if (wcwidth(character) >= 0)
				width = (size_t)wcwidth(character);
		}
		if (width > room - used)
			break;
		used += width;
		*text = (struct bytes){text->data + length, text->size - length};
	}
	return used;
}

static size_t width_of(struct bytes text)
{
	return advance(&text, SIZE_MAX);
}

/* A path keeps its end, and all else its beginning. Returns the columns taken. */
static size_t put_cut(struct text *out, struct bytes cell, size_t room, bool keep_end)
{
	struct bytes rest = cell;

	if (keep_end) {
		size_t width = width_of(cell);

		for (size_t drop = width - room + 1; width >= room; drop = 2)
			width -= advance(&rest, drop);
		text_put(out, ELLIPSIS);
		text_add(out, rest.data, rest.size);
		return width + 1;
	}

	size_t width = advance(&rest, room - 1);

	text_add(out, cell.data, cell.size - rest.size);
	text_put(out, ELLIPSIS);
	return width + 1;
}

/* Without a summary, the heading. */
static struct bytes make_cell(struct table_view *view, const struct summary *summary,
			      enum fact fact)
{
	view->cell.length = 0;
	if (summary)
		text_fact(&view->cell, summary, fact, view->fitted);
	for (const char *letter = fact_name(fact); !summary && *letter; letter++)
		text_char(&view->cell, (char)toupper(*letter));
	return text_bytes(&view->cell);
}

static void measure(struct table_view *view, const struct summaries *listing)
{
	for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
		size_t widest = 0;

		VECTOR_EACH(listing, summary) {
			size_t width = width_of(make_cell(view, summary, fact));

			/* One very long cell is not to push all other rows apart. */
			widest =
				MAX(widest, view->fitted ? width : MIN(width, WHOLE_PADDING_LIMIT));
		}
		view->widths[fact] = widest ? MAX(widest, strlen(fact_name(fact))) : 0;
	}
}

static bool is_on_line(const struct table_view *view, enum fact fact, bool second)
{
	return view->widths[fact] && second == (view->two_lines && columns[fact].second_line);
}

static size_t line_width(const struct table_view *view, bool second)
{
	size_t width = second ? INDENT : 0;

	for (enum fact fact = 0; fact < FACT_COUNT; fact++)
		width += is_on_line(view, fact, second) ? view->widths[fact] + GAP : 0;
	return width - GAP;
}

/* Narrows whichever column is widest for its share, until the line fits or none can give. */
static void fit_line(struct table_view *view, bool second, size_t width)
{
	size_t *widths = view->widths;

	for (enum fact fact = 0; fact < FACT_COUNT; fact++)
		if (columns[fact].share)
			widths[fact] = MIN(widths[fact], MAX(width, strlen(fact_name(fact))));
	while (line_width(view, second) > width) {
		enum fact widest = FACT_COUNT;

		for (enum fact fact = 0; fact < FACT_COUNT; fact++)
			if (is_on_line(view, fact, second) && columns[fact].share &&
			    widths[fact] > strlen(fact_name(fact)) &&
			    (widest == FACT_COUNT || widths[fact] * columns[widest].share >
							     widths[widest] * columns[fact].share))
				widest = fact;
		if (widest == FACT_COUNT)
			return;
		widths[widest]--;
	}
}

static const char *colour_of(const struct summary *summary, enum fact fact)
{
	if (!summary)
		return ANSI_DIM;
	if (fact == FACT_STATE)
		return summary->damage ? ANSI_RED : ANSI_GREEN;
	return fact == FACT_FILE ? ANSI_BOLD : NULL;
}

static void print_line(struct table_view *view, const struct summary *summary, bool second)
{
	struct text *out = &view->output->text;
	size_t blanks = second ? INDENT : 0;

	for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
		if (!is_on_line(view, fact, second))
			continue;

		struct bytes cell = make_cell(view, summary, fact);
		size_t room = view->widths[fact], width = width_of(cell);
		const char *colour = view->output->colour ? colour_of(summary, fact) : NULL;

		if (columns[fact].right) {
			blanks += room - width;
			room = width;
		}
		text_repeat(out, ' ', blanks);
		text_put(out, colour ? colour : "");
		if (view->fitted && width > room)
			width = put_cut(out, cell, room, fact == FACT_FILE);
		else if (cell.size)
			text_add(out, cell.data, cell.size);
		text_put(out, colour ? ANSI_RESET : "");
		blanks = GAP + room - MIN(room, width);
	}
	text_char(out, '\n');
}

static struct error *print_row(struct table_view *view, const struct summary *summary)
{
	print_line(view, summary, false);
	if (view->two_lines)
		print_line(view, summary, true);
	TRY_ALLOC(!view->cell.failed);
	return output_drain(view->output);
}

static struct error *print_table(struct table_view *view, const struct summaries *listing,
				 size_t width)
{
	measure(view, listing);
	if (view->fitted) {
		view->two_lines = width < ONE_LINE_WIDTH && line_width(view, false) > width;
		fit_line(view, false, width);
		fit_line(view, true, width);
	}
	TRY(print_row(view, NULL));
	VECTOR_EACH(listing, summary)
		TRY(print_row(view, summary));
	return NULL;
}

struct error *ls_table(const struct summaries *listing, size_t width, struct output *output)
{
	if (!listing->count)
		return NULL;

	/* Escaped text is UTF-8, whatever the user's locale. */
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
	struct table_view view = {output, .fitted = width};
	struct error *error = print_table(&view, listing, width);

	text_free(&view.cell);
	uselocale(before);
	if (utf8)
		freelocale(utf8);
	return error;
}
