/* The lines are those that `annotate` prints. This adds the ways between them. */
#include "view/browser/listing.h"

#include "base/escape.h"
#include "view/annotate/printers.h"

struct listing_line {
	struct bytes text;
	const struct annotated_instruction *instruction; /* NULL for source and titles */
};

struct listing_screen {
	struct pane pane;
	struct annotator *annotator;
	struct annotation *annotation;
	struct output output;
	VECTOR(struct listing_line) lines;
	VECTOR(size_t) jumped_from;
	struct text search;
};

static struct error *show(struct screen *screen, struct annotator *annotator,
			  const struct sampled_function *sampled, bool from_start);

static void put_title(const struct pane *pane, struct text *text)
{
	const struct listing_screen *listing = pane->owner;
	const struct function *function = listing->annotation->sampled->function;

	text_name(text, function->name);
	text_put(text, "  ");
	text_name(text, function->binary->short_name);
}

static void draw_line(const struct pane *pane, size_t index)
{
	const struct listing_screen *listing = pane->owner;
	struct bytes line = listing->lines.items[index].text;

	text_add(&pane->screen->text, line.data, line.size);
	terminal_write(pane->screen->terminal, INK_PLAIN, &pane->screen->text);
}

static const struct pane_style style = {
	put_title, NULL, draw_line,
	"? keys  Enter follow  Left back  H hottest  Tab next hottest  / search  q table"};

static struct error *make_lines(struct listing_screen *listing)
{
	struct annotation *annotation = listing->annotation;
	size_t count = annotation->instructions.count, next = 0;
	size_t *starts = arena_array(&annotation->arena, count, sizeof(*starts));
	const struct text *text = &listing->output.text;

	TRY_ALLOC(starts);
	TRY(annotation_print_text(annotation, &(struct annotate_options){.line_starts = starts},
				  &listing->output));
	TRY_ALLOC(!text->failed);
	for (size_t at = 0; at < text->length;) {
		const char *end = memchr(text->data + at, '\n', text->length - at);
		size_t size = end ? (size_t)(end - text->data) - at : text->length - at;
		struct listing_line line = {{(const u8 *)text->data + at, size}};

		if (next < count && starts[next] == at)
			line.instruction = &annotation->instructions.items[next++];
		TRY_ALLOC(VECTOR_PUSH(&listing->lines, line));
		at += size + 1;
	}
	listing->pane.count = listing->lines.count;
	return NULL;
}

static double heat_of(const struct listing_screen *listing, size_t line)
{
	const struct annotated_instruction *instruction = listing->lines.items[line].instruction;

	return instruction ? annotation_heat(listing->annotation, instruction->weights) : 0;
}

/* Negative if the line `a` is hotter, or as hot and earlier. */
static int compare_heat(const struct listing_screen *listing, size_t a, size_t b)
{
	int order = COMPARE(heat_of(listing, b), heat_of(listing, a));

	return order ? order : COMPARE(a, b);
}

/* Goes to the next colder line, or with a `way` of -1 to the next hotter one, in a circle. */
static void go_by_heat(struct listing_screen *listing, int way, bool from_cursor)
{
	size_t first = SIZE_MAX, next = SIZE_MAX;

	for (size_t i = 0; i < listing->lines.count; i++) {
		if (heat_of(listing, i) <= 0)
			continue;
		if (first == SIZE_MAX || way * compare_heat(listing, i, first) < 0)
			first = i;
		if (from_cursor && way * compare_heat(listing, listing->pane.cursor, i) < 0 &&
		    (next == SIZE_MAX || way * compare_heat(listing, i, next) < 0))
			next = i;
	}
	if (first == SIZE_MAX)
		text_put(&listing->pane.screen->message, "No instruction here has samples.");
	else
		pane_jump(&listing->pane, next == SIZE_MAX ? first : next);
}

static void search_on(struct listing_screen *listing)
{
	const struct text *search = &listing->search;

	for (size_t step = 1; search->length && step <= listing->lines.count; step++) {
		size_t index = (listing->pane.cursor + step) % listing->lines.count;
		struct bytes line = listing->lines.items[index].text;

		if (terminal_text_has(line, text_bytes(search))) {
			pane_jump(&listing->pane, index);
			return;
		}
	}
	text_put(&listing->pane.screen->message, "Not found.");
}

static void go_to(struct listing_screen *listing, const struct annotated_instruction *instruction)
{
	for (size_t i = 0; i < listing->lines.count; i++)
		if (listing->lines.items[i].instruction == instruction)
			pane_jump(&listing->pane, i);
}

/* What a binary imports is known only by its name, so it takes samples to tell where it is. */
static const struct sampled_function *find_import(const struct listing_screen *listing,
						  const struct reference *target)
{
	const struct binary *importer = listing->annotation->sampled->function->binary;
	struct bytes name = name_bytes(target->name);

	if (bytes_end_with(name, "@plt") || bytes_end_with(name, "@got"))
		name.size = (size_t)(strrchr(target->name->raw, '@') - target->name->raw);
	else if (target->has_address)
		return NULL;
	VECTOR_EACH(&listing->annotator->functions, sampled)
		if (bytes_equal(name_bytes((*sampled)->function->name), name) &&
		    (*sampled)->function->binary->mode == importer->mode)
			return *sampled;
	return NULL;
}

static struct error *follow_call(struct listing_screen *listing, const struct reference *target)
{
	struct annotation *annotation = listing->annotation;
	struct screen *screen = listing->pane.screen;
	const struct sampled_function *callee = find_import(listing, target);
	struct sampled_function unsampled = {0};

	if (!callee && target->has_address) {
		const struct sampled_function *caller = annotation->sampled;
		u64 offset =
			target->address - annotation->instructions.items->address + caller->offset;
		u64 displacement = 0;

		unsampled.function =
			binary_function_at(caller->function->binary, offset, &displacement);
		unsampled.offset = offset - displacement;
		unsampled.weights =
			arena_array(&annotation->arena, listing->annotator->columns.count,
				    sizeof(struct weight));
		TRY_ALLOC(unsampled.weights);
		callee = annotator_find(listing->annotator, unsampled.function);
		if (!callee && function_is_named(unsampled.function))
			callee = &unsampled;
	}
	if (callee)
		return show(screen, listing->annotator, callee, true);
	text_name(&screen->message, target->name);
	text_put(&screen->message, " has no samples, and lies elsewhere.");
	return NULL;
}

static struct error *follow(struct listing_screen *listing)
{
	const struct annotated_instruction *from =
		listing->lines.items[listing->pane.cursor].instruction;

	if (from && from->jump) {
		TRY_ALLOC(VECTOR_PUSH(&listing->jumped_from, listing->pane.cursor));
		go_to(listing, from->jump);
	} else if (from && from->reference.name &&
		   (from->is_direct || !from->reference.has_address)) {
		return follow_call(listing, &from->reference);
	} else {
		text_put(&listing->pane.screen->message, "This line has no known target.");
	}
	return NULL;
}

static struct error *take_keys(struct listing_screen *listing)
{
	struct screen *screen = listing->pane.screen;

	while (!screen->is_over && !screen->wants_table) {
		int key = pane_read_key(&listing->pane);

		if (key == PRESS_LEFT || key == PRESS_ESCAPE) {
			if (!listing->jumped_from.count)
				break;
			pane_jump(&listing->pane,
				  listing->jumped_from.items[--listing->jumped_from.count]);
		} else if (key == PRESS_ENTER) {
			TRY(follow(listing));
		} else if (key == 'H' || key == PRESS_TAB || key == PRESS_BACK_TAB) {
			go_by_heat(listing, key == PRESS_BACK_TAB ? -1 : 1, key != 'H');
		} else if (key == 'n' ||
			   (key == '/' && pane_ask(&listing->pane, "Find: ", &listing->search))) {
			search_on(listing);
		}
		screen->wants_table |= key == 'q';
	}
	return NULL;
}

static struct error *show(struct screen *screen, struct annotator *annotator,
			  const struct sampled_function *sampled, bool from_start)
{
	struct listing_screen listing = {
		{screen, &style, &listing}, annotator, .output.colour = true};
	struct error *error = annotation_create(annotator, sampled, &listing.annotation);

	if (error) {
		text_escaped_string(&screen->message, error->message);
		error_free(error);
		return NULL;
	}
	error = make_lines(&listing);
	if (!error) {
		if (from_start)
			go_to(&listing, listing.annotation->instructions.items);
		else
			go_by_heat(&listing, 1, false);
		error = take_keys(&listing);
	}
	annotation_destroy(listing.annotation);
	text_free(&listing.output.text);
	text_free(&listing.search);
	VECTOR_FREE(&listing.lines);
	VECTOR_FREE(&listing.jumped_from);
	return error;
}

struct error *listing_browse(struct screen *screen, struct annotator *annotator,
			     const struct function *function)
{
	const struct sampled_function *sampled = annotator_find(annotator, function);

	screen->wants_table = false;
	if (sampled)
		return show(screen, annotator, sampled, false);
	text_name(&screen->message, function->name);
	text_put(&screen->message, function_is_named(function) ? " has no samples of its own."
							       : " has no code to show.");
	return NULL;
}
