/* Draws the table of rows, and the call graphs in it. */
#include "base/escape.h"
#include "view/browser/table.h"

enum {
	SIGN_WIDTH = 1,
	PERCENT_WIDTH = 9,
	COUNT_WIDTH = 13,
	GAP = 2,
	INDENT = 3,
	NARROWEST_COLUMN = 6,
	ROOM_FOR_LAST_COLUMN = 32,
};

void table_measure(struct table_screen *table)
{
	const struct keys *keys = &table->report->keys;
	struct text *text = &table->pane.screen->text;

	for (size_t i = 0; i < keys->count; i++)
		table->key_widths[i] = terminal_columns(bytes_of(keys->items[i]->heading));
	VECTOR_EACH(&table->outline.entries, entry) {
		for (size_t i = 0; entry->is_wanted && i + 1 < entry->row->key_count; i++) {
			keys_text(keys, i, entry->row->values[i], text);
			table->key_widths[i] =
				MAX(table->key_widths[i], terminal_columns(text_bytes(text)));
			text->length = 0;
		}
	}
}

/* The last column names the function, so the others give way to it on a narrow screen. */
static size_t key_width(const struct table_screen *table, size_t key)
{
	const struct report_options *options = &table->report->options;
	size_t width = (size_t)terminal_width(table->pane.screen->terminal);
	size_t others = table->report->keys.count - 1;
	size_t taken = SIGN_WIDTH + ROOM_FOR_LAST_COLUMN + GAP * (others + 1) +
		       PERCENT_WIDTH * (size_t)(1 + table->outline.sheet.rules.children) +
		       COUNT_WIDTH * (size_t)(options->show_samples + options->show_period);
	size_t share = (width - MIN(width, taken)) / others;

	return MIN(table->key_widths[key], MAX(share, NARROWEST_COLUMN));
}

/* Writes the screen's text as the column of this key. */
static void write_key(const struct table_screen *table, enum ink ink, size_t key)
{
	struct screen *screen = table->pane.screen;

	if (key + 1 == table->report->keys.count || table->report->options.hierarchy)
		terminal_write(screen->terminal, ink, &screen->text);
	else
		terminal_write_cell(screen->terminal, ink, &screen->text,
				    GAP + key_width(table, key));
}

static void put_title(const struct pane *pane, struct text *text)
{
	const struct table_screen *table = pane->owner;
	const struct sheet *sheet = &table->outline.sheet;
	const struct zoom *zoom = &table->zoom;

	text_name(text, sheet->title);
	if (table->sheets.count > 1)
		text_printf(text, " (%zu of %zu)", table->current + 1, table->sheets.count);
	text_printf(text, ": %" PRIu64 " sample%s", sheet->all.samples, plural(sheet->all.samples));
	if (table->report->lost_samples)
		text_printf(text, ", %" PRIu64 " lost", table->report->lost_samples);
	if (sheet->rules.graph.form != GRAPH_NONE)
		text_put(text,
			 sheet->rules.graph.order == ORDER_CALLER ? ", callees" : ", callers");
	if (zoom->thread) {
		text_put(text, ", thread ");
		text_name(text, task_name(&table->report->tasks, zoom->thread, TASK_THREAD));
		text_printf(text, " (%" PRId32 ")", zoom->thread->tid);
	}
	if (zoom->binary) {
		text_put(text, ", binary ");
		text_name(text, zoom->binary);
	}
	if (zoom->search.length) {
		text_put(text, ", search ");
		text_escaped(text, text_bytes(&zoom->search));
	}
}

static void draw_headings(const struct pane *pane)
{
	const struct table_screen *table = pane->owner;
	const struct report *report = table->report;
	struct text *text = &pane->screen->text;
	bool children = table->outline.sheet.rules.children;

	text_printf(text, "%*s", SIGN_WIDTH + PERCENT_WIDTH, children ? "Children" : "Overhead");
	if (children)
		text_printf(text, "%*s", PERCENT_WIDTH, "Self");
	if (report->options.show_samples)
		text_printf(text, "%*s", COUNT_WIDTH, "Samples");
	if (report->options.show_period)
		text_printf(text, "%*s", COUNT_WIDTH, "Period");
	terminal_write(pane->screen->terminal, INK_STRONG, text);
	for (size_t i = 0; i < report->keys.count; i++) {
		text_put(text, i && report->options.hierarchy ? " / " : "  ");
		text_put(text, report->keys.items[i]->heading);
		write_key(table, INK_STRONG, i);
	}
}

static void draw_row(const struct table_screen *table, const struct row *row)
{
	const struct report *report = table->report;
	const struct sheet *sheet = &table->outline.sheet;
	struct screen *screen = table->pane.screen;

	if (sheet->rules.children)
		screen_put_share(screen, row->total.period, sheet->all.period, PERCENT_WIDTH);
	screen_put_share(screen, row->self.period, sheet->all.period, PERCENT_WIDTH);
	if (report->options.show_samples)
		text_unsigned(&screen->text, row->self.samples, COUNT_WIDTH);
	if (report->options.show_period)
		text_unsigned(&screen->text, row->self.period, COUNT_WIDTH);
	terminal_write(screen->terminal, INK_PLAIN, &screen->text);
	for (size_t i = 0; i < row->key_count; i++) {
		text_repeat(&screen->text, ' ', GAP);
		keys_text(&report->keys, row->first_key + i, row->values[i], &screen->text);
		write_key(table, INK_PLAIN, row->first_key + i);
	}
}

static void draw_frame(const struct table_screen *table, const struct outline_line *line)
{
	const struct branch *branch = &line->limb->branch;
	const struct function *function =
		branch->length ? branch_frame(&table->outline.graph, branch, line->frame) : NULL;
	enum graph_unit unit = table->outline.graph.style.unit;
	struct screen *screen = table->pane.screen;

	text_char(&screen->text, ' ');
	if (line->frame)
		text_char(&screen->text, ' ');
	else if (unit == UNIT_PERCENT)
		screen_put_share(screen, branch->total.period, branch->whole, 0);
	else
		text_unsigned(&screen->text,
			      unit == UNIT_PERIOD ? branch->total.period : branch->total.samples,
			      0);
	text_char(&screen->text, ' ');
	if (function)
		function_text(&screen->text, function);
	else
		text_put(&screen->text, "[...]");
	terminal_write(screen->terminal, INK_PLAIN, &screen->text);
}

static void draw_line(const struct pane *pane, size_t index)
{
	const struct table_screen *table = pane->owner;
	const struct outline_line *line = &table->outline.lines.items[index];
	const struct fold *fold = line_fold(line);
	struct text *text = &pane->screen->text;
	size_t depth =
		line->entry->row->first_key + (line->limb ? line->limb->branch.depth + 1 : 0);

	text_repeat(text, ' ', INDENT * depth);
	if (fold)
		text_char(text, fold->is_open ? '-' : '+');
	else
		text_char(text, ' ');
	terminal_write(pane->screen->terminal, INK_PLAIN, text);
	if (line->limb)
		draw_frame(table, line);
	else
		draw_row(table, line->entry->row);
}

const struct pane_style table_style = {
	put_title, draw_headings, draw_line,
	"? keys  Enter open  a annotate  / search  t thread  d binary  Tab event  q quit"};
