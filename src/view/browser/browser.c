/* What the keys do in the table. */
#include "view/browser/browser.h"

#include <assert.h>

#include "view/browser/listing.h"
#include "view/browser/table.h"

enum narrowing { BY_THREAD, BY_BINARY, BY_SEARCH, NARROWINGS };

struct browser {
	struct screen screen;
	struct table_screen table;
	struct annotator *annotator;	   /* made on first use */
	unsigned begun[NARROWINGS], steps; /* when each came into force; 0: it is not */
};

static bool is_same_row(const struct row *row, size_t first_key, const struct value *values)
{
	for (size_t i = 0; i < row->key_count; i++)
		if (value_compare(&row->values[i], &values[i]) != 0)
			return false;
	return row->first_key == first_key;
}

/* With `stay`, the cursor keeps to its row if the new table has it. */
static struct error *rebuild(struct table_screen *table, bool stay)
{
	struct outline *outline = &table->outline;
	struct value values[MAX_KEYS] = {0};
	size_t first_key = MAX_KEYS;

	if (stay && outline->lines.count) {
		const struct row *row = outline->lines.items[table->pane.cursor].entry->row;

		first_key = row->first_key;
		memcpy(values, row->values, row->key_count * sizeof(*values));
	}
	TRY(outline_build(outline, table->sheets.items[table->current], &table->zoom));
	table_measure(table);
	table->pane.cursor = table->pane.top = 0;
	for (size_t i = outline->lines.count; i--;)
		if (is_same_row(outline->lines.items[i].entry->row, first_key, values))
			pane_jump(&table->pane, i);
	if (!outline->lines.count)
		text_put(&table->pane.screen->message, "No row matches. Esc goes back.");
	return NULL;
}

static struct error *narrow(struct browser *browser, enum narrowing kind)
{
	browser->begun[kind] = ++browser->steps;
	return rebuild(&browser->table, kind != BY_SEARCH);
}

static struct error *widen(struct browser *browser, enum narrowing kind)
{
	struct zoom *zoom = &browser->table.zoom;

	browser->begun[kind] = 0;
	if (kind == BY_THREAD)
		zoom->thread = NULL;
	else if (kind == BY_BINARY)
		zoom->binary = NULL;
	else
		zoom->search.length = 0;
	return rebuild(&browser->table, true);
}

static struct error *go_back(struct browser *browser, bool may_leave)
{
	enum narrowing latest = BY_THREAD;

	for (enum narrowing kind = BY_THREAD; kind < NARROWINGS; kind++)
		if (browser->begun[kind] > browser->begun[latest])
			latest = kind;
	if (browser->begun[latest])
		return widen(browser, latest);
	browser->screen.is_over = may_leave;
	return NULL;
}

static struct error *search(struct browser *browser)
{
	struct table_screen *table = &browser->table;
	struct text answer = {0};

	if (!pane_ask(&table->pane, "Show rows with: ", &answer)) {
		text_free(&answer);
		return NULL;
	}
	text_free(&table->zoom.search);
	table->zoom.search = answer;
	return answer.length ? narrow(browser, BY_SEARCH) : widen(browser, BY_SEARCH);
}

static struct error *switch_event(struct table_screen *table, bool forward)
{
	size_t count = table->sheets.count;

	if (count == 1) {
		text_put(&table->pane.screen->message, "There is no other event.");
		return NULL;
	}
	table->current = (table->current + (forward ? 1 : count - 1)) % count;
	return rebuild(table, false);
}

static struct error *annotate(struct browser *browser, const struct function *function)
{
	const struct report *report = browser->table.report;

	if (!function) {
		text_put(&browser->screen.message, "This line is not about one function.");
		return NULL;
	}
	if (!browser->annotator)
		TRY(annotator_create(report->session, report->profile,
				     &(struct annotator_options){0}, &browser->annotator));
	return listing_browse(&browser->screen, browser->annotator, function);
}

static struct error *zoom_into_binary(struct browser *browser, const struct name *binary)
{
	browser->table.zoom.binary = binary;
	if (binary)
		return narrow(browser, BY_BINARY);
	text_put(&browser->screen.message, "This line is not about one binary.");
	return NULL;
}

static struct error *act_on_line(struct browser *browser, int key)
{
	struct table_screen *table = &browser->table;
	struct outline *outline = &table->outline;
	size_t *cursor = &table->pane.cursor;
	const struct outline_line *line = &outline->lines.items[*cursor];

	if (key == '+' || (key == PRESS_ENTER && line_fold(line)))
		return outline_toggle(outline, cursor);
	if (key == 'e' || key == 'c')
		return outline_set_below(outline, cursor, key == 'e');
	if (key == 'E' || key == 'C')
		return outline_set_all(outline, cursor, key == 'E');
	if (key == 't') {
		table->zoom.thread = line->entry->row->example->tally;
		return narrow(browser, BY_THREAD);
	}
	if (key == 'd')
		return zoom_into_binary(browser, line_binary(outline, line));
	if (key == 'a' || key == PRESS_ENTER)
		return annotate(browser, line_function(outline, line));
	return NULL;
}

static struct error *act(struct browser *browser, int key)
{
	struct table_screen *table = &browser->table;

	browser->screen.is_over |= key == 'q';
	if (key == PRESS_ESCAPE || key == PRESS_LEFT)
		return go_back(browser, key == PRESS_ESCAPE);
	if (key == PRESS_TAB || key == PRESS_BACK_TAB)
		return switch_event(table, key == PRESS_TAB);
	if (key == '/')
		return search(browser);
	if (key == 't' && table->zoom.thread)
		return widen(browser, BY_THREAD);
	if (key == 'd' && table->zoom.binary)
		return widen(browser, BY_BINARY);
	if (key == 'i') {
		table->zoom.turned = !table->zoom.turned;
		return rebuild(table, true);
	}
	return table->outline.lines.count && key != PRESS_NOTHING ? act_on_line(browser, key)
								  : NULL;
}

static struct error *browse(struct browser *browser, bool colour, struct terminal_undo *undo)
{
	struct table_screen *table = &browser->table;
	struct screen *screen = &browser->screen;

	VECTOR_EACH(&table->report->sheets, sheet)
		if ((*sheet)->tallies.count)
			TRY_ALLOC(VECTOR_PUSH(&table->sheets, *sheet));
	assert(table->sheets.count);

	struct error *error = terminal_open(colour, undo, &screen->terminal);

	if (error)
		return error_prefix(error, "the browser cannot start (--stdio needs none)");
	TRY(rebuild(table, false));
	while (!screen->is_over) {
		table->pane.count = table->outline.lines.count;
		TRY(act(browser, pane_read_key(&table->pane)));
		TRY_ALLOC(!screen->text.failed && !screen->message.failed);
	}
	return NULL;
}

struct error *browser_run(struct report *report, bool colour, struct terminal_undo *undo)
{
	struct browser browser = {
		.table = {{&browser.screen, &table_style, &browser.table}, report}};
	struct error *error = browse(&browser, colour, undo);

	terminal_close(browser.screen.terminal);
	annotator_destroy(browser.annotator);
	outline_free(&browser.table.outline);
	VECTOR_FREE(&browser.table.sheets);
	text_free(&browser.table.zoom.search);
	text_free(&browser.screen.text);
	text_free(&browser.screen.message);
	return error;
}
