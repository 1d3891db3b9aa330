/* The listing, in our layout or in perf's. */
#include "view/annotate/printers.h"

#include "base/escape.h"
#include "view/annotate/arrows.h"
#include "view/colour.h"
#include "view/share.h"
#include "view/source_place.h"

enum {
	NUMBER_WIDTH = 8,
	PERIOD_WIDTH = 12,
	MNEMONIC_WIDTH = 7,
	SOURCE_WIDTH = 56,    /* a line's place follows its text here */
	LONGEST_SOURCE = 200, /* bytes */
	LISTED_LINES = 10,
};

struct page {
	const struct annotation *annotation;
	const struct annotate_options *options;
	struct output *output;
	struct text *text;
	size_t columns;
	bool is_full, shows_branches;
	int number_width, counts_width, address_width;
	const struct origin *origin; /* the last that was printed */
};

/* `colour` may be NULL. */
static void begin_colour(const struct page *page, const char *colour)
{
	if (colour && page->output->colour)
		text_put(page->text, colour);
}

static void end_colour(const struct page *page, const char *colour)
{
	begin_colour(page, colour ? ANSI_RESET : NULL);
}

static void print_place(const struct page *page, const struct source_line *line)
{
	if (page->options->full_paths) {
		text_name(page->text, line->file->path);
		text_printf(page->text, ":%u", line->number);
	} else {
		print_source_line(page->text, line->file->path, line->number);
	}
	if (line->file->state > SOURCE_FITS)
		text_put(page->text, " (changed?)");
}

/* Without its indentation, and with blanks for tabs. */
static void print_source_text(const struct page *page, const struct source_line *line)
{
	const u8 *at = line->text.data;
	size_t left = line->text.size;

	for (; left && (*at == ' ' || *at == '\t'); left--)
		at++;

	bool is_cut = left > LONGEST_SOURCE;

	for (left = MIN(left, LONGEST_SOURCE); left;) {
		const u8 *tab = memchr(at, '\t', left);
		size_t size = tab ? (size_t)(tab - at) : left;

		text_escaped(page->text, (struct bytes){at, size});
		text_repeat(page->text, ' ', tab ? 1 : 0);
		at += size + (tab ? 1 : 0);
		left -= size + (tab ? 1 : 0);
	}
	text_put(page->text, is_cut ? "..." : "");
}

static void print_count(const struct page *page, struct weight weight, struct weight whole)
{
	enum annotate_layout layout = page->options->layout;
	double percent = share_percent(weight.period, whole.period);
	const char *colour = share_colour(percent);

	if (page->is_full && !weight.samples) {
		text_repeat(page->text, ' ', NUMBER_WIDTH + (size_t)page->number_width);
		return;
	}
	begin_colour(page, colour);
	if (layout == LAYOUT_FULL || layout == LAYOUT_PERCENT) {
		if (weight.period)
			text_printf(page->text, "%*.2f", NUMBER_WIDTH, percent);
		else
			text_put(page->text, "    0.00");
	}
	if (layout != LAYOUT_PERCENT) {
		text_char(page->text, ' ');
		text_unsigned(page->text, layout == LAYOUT_PERIOD ? weight.period : weight.samples,
			      page->number_width - 1);
	}
	end_colour(page, colour);
}

static void print_counts(const struct page *page, const struct weight *weights)
{
	for (size_t i = 0; i < page->columns; i++)
		print_count(page, weights[i], page->annotation->sampled->weights[i]);
}

/* All of a row without counts up to its text. */
static void begin_remark(const struct page *page, const struct annotated_instruction *next)
{
	text_repeat(page->text, ' ', (size_t)page->counts_width);
	if (!page->is_full) {
		text_put(page->text, " : ");
		return;
	}
	text_repeat(page->text, ' ', (size_t)page->address_width + 3);
	print_arrows_above(page->text, page->annotation, next);
	text_char(page->text, ' ');
}

static void print_origin_row(const struct page *page, const struct origin *origin,
			     const struct annotated_instruction *next)
{
	const struct source_line *line = origin->line;
	size_t indent = 2 * (size_t)MIN(origin->depth, SOURCE_WIDTH / 4);

	begin_remark(page, next);
	text_repeat(page->text, ' ', indent);
	if (line && line->text.size) {
		begin_colour(page, ANSI_CYAN);

		size_t start = page->text->length - indent;

		print_source_text(page, line);
		text_align(page->text, start, -SOURCE_WIDTH);
		end_colour(page, ANSI_CYAN);
		text_char(page->text, ' ');
	}
	begin_colour(page, ANSI_DIM);
	text_put(page->text, "//");
	if (line) {
		text_char(page->text, ' ');
		print_place(page, line);
	}
	if (origin->inlined) {
		text_put(page->text, " in ");
		text_name(page->text, origin->inlined);
	}
	end_colour(page, ANSI_DIM);
	text_char(page->text, '\n');
}

/* From the outermost level that the last instruction did not share. */
static void print_origin(const struct page *page, const struct origin *origin,
			 const struct origin *last, const struct annotated_instruction *next)
{
	while (last && last->depth > origin->depth)
		last = last->outer;
	if (origin->outer && origin != last)
		print_origin(page, origin->outer, last, next);
	/* Coming back from an inlined function, the line is told again. */
	if ((origin != last || origin == next->origin) && (origin->line || origin->inlined))
		print_origin_row(page, origin, next);
}

static void print_operation(const struct page *page,
			    const struct annotated_instruction *instruction)
{
	const struct reference *reference = &instruction->reference;
	size_t start = page->text->length, mnemonic = strcspn(instruction->text, " ");

	text_escaped(page->text, (struct bytes){(const u8 *)instruction->text, mnemonic});
	if (instruction->text[mnemonic]) {
		text_align(page->text, start, -MNEMONIC_WIDTH);
		text_escaped_string(page->text, instruction->text + mnemonic);
	}
	if (!instruction->is_direct) {
		if (reference->name) {
			text_put(page->text, "  # ");
			print_reference(page->text, reference);
		}
	} else if (page->is_full || !reference->has_address) {
		print_reference(page->text, reference);
	} else {
		struct reference named = *reference;

		if (instruction->jump) {
			named.name = page->annotation->sampled->function->name;
			named.displacement =
				named.address - page->annotation->instructions.items->address;
		}
		text_hex(page->text, named.address, 0);
		if (named.name) {
			text_put(page->text, " <");
			print_reference(page->text, &named);
			text_char(page->text, '>');
		}
	}
}

static void print_branches(const struct page *page, const struct annotated_instruction *instruction)
{
	if (!page->is_full) {
		if (instruction->taken || instruction->mispredicted)
			text_printf(page->text, "  # taken %" PRIu64 ", mispredicted %" PRIu64,
				    instruction->taken, instruction->mispredicted);
	} else if (instruction->taken || instruction->mispredicted) {
		text_printf(page->text, " %*" PRIu64 " %*" PRIu64, NUMBER_WIDTH, instruction->taken,
			    NUMBER_WIDTH, instruction->mispredicted);
	} else {
		text_repeat(page->text, ' ', 2 * (NUMBER_WIDTH + (size_t)1));
	}
}

static void print_instruction(struct page *page, const struct annotated_instruction *instruction)
{
	const char *colour = share_colour(annotation_heat(page->annotation, instruction->weights));
	struct text *text = page->text;

	if (instruction->origin && instruction->origin != page->origin &&
	    !page->options->without_source) {
		print_origin(page, instruction->origin, page->origin, instruction);
		page->origin = instruction->origin;
	}
	if (page->options->line_starts)
		page->options->line_starts[instruction - page->annotation->instructions.items] =
			text->length;
	print_counts(page, instruction->weights);
	if (page->is_full && page->shows_branches)
		print_branches(page, instruction);
	text_put(text, page->is_full ? "  " : " :   ");
	text_hex(text, instruction->address, page->address_width);
	text_put(text, page->is_full ? " " : ":  ");
	if (page->is_full) {
		print_arrows(text, page->annotation, instruction);
		text_put(text, "   ");
		text_put(text, direction_of(instruction));
		text_char(text, ' ');
	}
	begin_colour(page, colour);
	print_operation(page, instruction);
	end_colour(page, colour);
	if (!page->is_full && instruction->jump)
		text_printf(text, " %s", direction_of(instruction));
	if (!page->is_full)
		print_branches(page, instruction);
	text_char(text, '\n');
}

static void print_title(const struct page *page)
{
	const struct annotation *annotation = page->annotation;
	const struct sampled_function *sampled = annotation->sampled;

	begin_colour(page, ANSI_BOLD);
	text_name(page->text, sampled->function->name);
	end_colour(page, ANSI_BOLD);
	text_put(page->text, " in ");
	text_name(page->text, sampled->function->binary->path);
	text_printf(page->text, " (%s)\n", annotation->arch->name);
	for (size_t i = 0; i < page->columns; i++) {
		const struct event_column *column = &annotation->annotator->columns.items[i];

		share_print(page->output, sampled->weights[i].period, column->all.period,
			    NUMBER_WIDTH + 1);
		text_put(page->text, " of ");
		text_name(page->text, column->name);
		text_printf(page->text, ", %" PRIu64 " of %" PRIu64 " samples\n",
			    sampled->weights[i].samples, column->all.samples);
	}
}

static void print_perf_title(const struct page *page)
{
	static const char *const titles[] = {[LAYOUT_PERCENT] = "Percent",
					     [LAYOUT_SAMPLES] = "Samples",
					     [LAYOUT_PERIOD] = "Period"};
	const struct annotation *annotation = page->annotation;
	const struct sampled_function *sampled = annotation->sampled;
	size_t start = page->text->length;
	u64 samples = 0;

	text_printf(page->text, "%*s |\tSource code & Disassembly of ", page->counts_width,
		    titles[page->options->layout]);
	text_name(page->text, sampled->function->binary->short_name);
	for (size_t i = 0; i < page->columns; i++) {
		text_put(page->text, i ? ", " : " for ");
		text_name(page->text, annotation->annotator->columns.items[i].name);
		samples += sampled->weights[i].samples;
	}
	text_printf(page->text, " (%" PRIu64 " samples, percent: local period)\n", samples);
	text_repeat(page->text, '-', page->text->length - start);
	text_char(page->text, '\n');
	begin_remark(page, annotation->instructions.items);
	text_printf(page->text, "%016" PRIx64 " <", annotation->instructions.items->address);
	text_name(page->text, sampled->function->name);
	text_put(page->text, ">:\n");
}

static void print_warning(const struct page *page, const struct name *subject, const char *words)
{
	if (!page->is_full)
		begin_remark(page, page->annotation->instructions.items);
	begin_colour(page, ANSI_YELLOW);
	text_put(page->text, "! ");
	text_name(page->text, subject);
	text_printf(page->text, " %s", words);
	end_colour(page, ANSI_YELLOW);
	text_char(page->text, '\n');
}

static void print_warnings(const struct page *page)
{
	const struct annotation *annotation = page->annotation;
	bool has_told_missing = false;

	VECTOR_EACH(&annotation->files, each) {
		const struct source_file *file = *each;

		if (file->state > SOURCE_FITS ||
		    (file->state == SOURCE_MISSING && !has_told_missing))
			print_warning(page, file->path, source_state_words(file->state));
		has_told_missing |= file->state == SOURCE_MISSING;
	}
	if (annotation->stray_samples)
		print_warning(page, annotation->sampled->function->name,
			      "has samples past the end of its code, which are not listed");
}

static void print_hot_lines(const struct page *page)
{
	const struct annotation *annotation = page->annotation;

	text_put(page->text, annotation->hot_lines.count ? "\nHottest source lines\n"
							 : "\nNo source lines are known\n");
	for (size_t i = 0; i < MIN(annotation->hot_lines.count, LISTED_LINES); i++) {
		const struct source_line *line = annotation->hot_lines.items[i];

		print_counts(page, line->weights);
		text_put(page->text, "  ");

		size_t start = page->text->length;

		print_place(page, line);
		if (line->text.size) {
			text_align(page->text, start, -SOURCE_WIDTH / 2);
			text_char(page->text, ' ');
			print_source_text(page, line);
		}
		text_char(page->text, '\n');
	}
}

static void print_column_titles(const struct page *page)
{
	int width = NUMBER_WIDTH + page->number_width;

	text_char(page->text, '\n');
	for (size_t i = 0; page->columns > 1 && i < page->columns; i++) {
		struct bytes name = name_bytes(page->annotation->annotator->columns.items[i].name);
		size_t start = page->text->length;

		name.size = MIN(name.size, (size_t)width - 1);
		text_escaped(page->text, name);
		text_align(page->text, start, width);
		text_put(page->text, i + 1 == page->columns ? "\n" : "");
	}
	for (size_t i = 0; i < page->columns; i++)
		text_printf(page->text, "%*s%*s", NUMBER_WIDTH, "Percent", page->number_width,
			    "Samples");
	text_put(page->text, page->shows_branches ? "    Taken  Mispred\n" : "\n");
}

static bool is_hot(const struct page *page, const struct annotated_instruction *instruction)
{
	double heat = annotation_heat(page->annotation, instruction->weights);

	return heat > 0 && (!page->options->symbol || heat >= page->options->percent_limit);
}

static void print_gap(struct page *page, const struct annotated_instruction *next, size_t hidden)
{
	if (!hidden)
		return;
	begin_remark(page, next);
	begin_colour(page, ANSI_DIM);
	text_printf(page->text, "... %zu instruction%s", hidden, plural(hidden));
	end_colour(page, ANSI_DIM);
	text_char(page->text, '\n');
	page->origin = NULL;
}

static struct error *print_instructions(struct page *page)
{
	const struct annotate_options *options = page->options;
	const struct annotated_instruction *all = page->annotation->instructions.items;
	size_t count = page->annotation->instructions.count, printed = 0;
	bool folds = options->context || (options->symbol && options->percent_limit > 0);

	for (size_t i = 0; i < count; i++) {
		if (folds && !is_hot(page, &all[i]))
			continue;

		size_t first = MAX(printed, i - MIN(i, options->context));

		print_gap(page, &all[MIN(first, count - 1)], first - printed);
		for (printed = first; printed < count && printed <= i + options->context;
		     printed++) {
			print_instruction(page, &all[printed]);
			if (!options->line_starts)
				TRY(output_drain(page->output));
		}
	}
	print_gap(page, &(struct annotated_instruction){0}, count - printed);
	return NULL;
}

static void measure(struct page *page)
{
	const struct annotation *annotation = page->annotation;
	enum annotate_layout layout = page->options->layout;
	u64 last = VECTOR_LAST(&annotation->instructions).address;

	page->address_width = (64 - __builtin_clzll(last | 1) + 3) / 4;
	page->number_width = layout == LAYOUT_PERIOD ? PERIOD_WIDTH : NUMBER_WIDTH;
	page->counts_width =
		(int)page->columns * (page->number_width + (page->is_full ? NUMBER_WIDTH : 0));
	if (page->is_full && page->shows_branches)
		page->counts_width += 2 * (NUMBER_WIDTH + 1);
}

struct error *annotation_print_text(const struct annotation *annotation,
				    const struct annotate_options *options, struct output *output)
{
	struct page page = {
		.annotation = annotation,
		.options = options,
		.output = output,
		.text = &output->text,
		.columns = annotation->annotator->columns.count,
		.is_full = options->layout == LAYOUT_FULL,
		.shows_branches = annotation->annotator->has_branches,
	};

	measure(&page);
	if (page.is_full) {
		print_title(&page);
		print_warnings(&page);
	}
	if (options->hot_lines)
		print_hot_lines(&page);
	if (page.is_full) {
		print_column_titles(&page);
	} else {
		text_put(page.text, options->hot_lines ? "\n" : "");
		print_perf_title(&page);
		print_warnings(&page);
	}
	return print_instructions(&page);
}
