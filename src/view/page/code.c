/* The instructions of the hottest functions, and which of them each sample fell on. */
#include "base/escape.h"
#include "view/page/parts.h"
#include "view/source_place.h"

/* Functions whose code is missing count only towards the first. */
enum { MOST_FUNCTIONS = 300, MOST_LISTINGS = 50, ENOUGH_INSTRUCTIONS = 100000 };

struct page_listing {
	struct annotation *annotation;
	size_t first; /* the number of its first instruction among those of all listings */
};

struct listings {
	struct page_listing items[MOST_LISTINGS];
	size_t count, instructions;
	struct table by_function; /* by struct sampled_function */
	struct text scratch;
};

static void write_scratch(struct text *scratch, const char *key, struct json *json)
{
	json_bytes(json, key, text_bytes(scratch));
	json->text->failed |= scratch->failed;
	scratch->length = 0;
}

static void write_origin(const struct origin *origin, struct text *scratch, struct json *json)
{
	const struct source_line *line = origin->line;

	if (!line)
		return;
	print_source_line(scratch, line->file->path, line->number);
	if (origin->inlined)
		text_printf(scratch, " in %s", origin->inlined->printable);
	write_scratch(scratch, "place", json);
	if (!line->text.size)
		return;

	struct bytes text = line->text;

	while (text.size && (*text.data == ' ' || *text.data == '\t'))
		text = (struct bytes){text.data + 1, text.size - 1};
	json_bytes(json, "source", text);
}

static void write_instructions(const struct annotation *annotation, struct text *scratch,
			       struct json *json)
{
	const struct annotated_instruction *first = annotation->instructions.items;

	json_begin_array(json, "instructions");
	VECTOR_EACH(&annotation->instructions, each) {
		json_begin_object(json, NULL);
		json_unsigned(json, "offset", each->address - first->address);
		text_escaped_string(scratch, each->text);
		if (each->jump) {
			json_unsigned(json, "target", (u64)(each->jump - first));
		} else if (each->is_direct || each->reference.name) {
			text_put(scratch, each->is_direct ? "" : "  # ");
			print_reference(scratch, &each->reference);
		}
		write_scratch(scratch, "text", json);
		if (each->origin && (each == first || each->origin != each[-1].origin))
			write_origin(each->origin, scratch, json);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_doubts(const struct annotation *annotation, struct text *scratch,
			 struct json *json)
{
	VECTOR_EACH(&annotation->files, file)
		if ((*file)->state > SOURCE_FITS)
			text_printf(scratch, "%s %s. ", (*file)->path->printable,
				    source_state_words((*file)->state));
	write_scratch(scratch, "doubts", json);
}

static struct error *write_listing(struct listings *listings, struct annotator *annotator,
				   const struct sampled_function *sampled, struct json *json)
{
	struct page_listing *listing = &listings->items[listings->count];
	struct error *problem = annotation_create(annotator, sampled, &listing->annotation);

	if (problem) {
		json_string(json, "problem", problem->message);
		return error_forgive(problem);
	}
	listing->first = listings->instructions + 1;
	listings->instructions += listing->annotation->instructions.count;
	listings->count++;
	json_unsigned(json, "first", listing->first);
	write_instructions(listing->annotation, &listings->scratch, json);
	write_doubts(listing->annotation, &listings->scratch, json);
	TRY_ALLOC(table_set(&listings->by_function, (uintptr_t)sampled, listing));
	return NULL;
}

static struct error *write_listings(struct listings *listings, struct annotator *annotator,
				    struct call_tree *tree, struct json *json)
{
	json_begin_array(json, "listings");
	for (size_t i = 0; i < MIN(annotator->functions.count, MOST_FUNCTIONS); i++) {
		const struct sampled_function *sampled = annotator->functions.items[i];
		u32 number;

		if (listings->count == MOST_LISTINGS ||
		    listings->instructions > ENOUGH_INSTRUCTIONS)
			break;
		json_begin_object(json, NULL);
		json_begin_array(json, "functions");
		for (const struct sampled_function *twin = sampled; twin; twin = twin->twin) {
			TRY_ALLOC(call_tree_number(tree, twin->function, &number));
			json_unsigned(json, NULL, number);
		}
		json_end_array(json);
		TRY(write_listing(listings, annotator, sampled, json));
		json_end_object(json);
	}
	json_end_array(json);
	return NULL;
}

static int against_instruction(const void *key, const void *item)
{
	const struct annotated_instruction *instruction = item;
	u64 address = *(const u64 *)key;

	return address < instruction->address ? -1
					      : address - instruction->address >= instruction->size;
}

static size_t instruction_of(const struct page_listing *listing, const struct timed_sample *sample)
{
	if (!listing)
		return 0;

	const struct annotated_instruction *first = listing->annotation->instructions.items;
	u64 address = first->address + sample->displacement;
	const struct annotated_instruction *hit =
		bsearch(&address, first, listing->annotation->instructions.count, sizeof(*first),
			against_instruction);

	return hit ? listing->first + (size_t)(hit - first) : 0;
}

static const struct sampled_function *sampled_in(const struct annotator *annotator,
						 const struct tally *tally)
{
	return annotator_find(annotator, tally->stack[tally->inlined]);
}

bool page_may_list(const struct annotator *annotator, const struct tally *tally)
{
	const struct sampled_function *sampled = sampled_in(annotator, tally);
	size_t count = MIN(annotator->functions.count, MOST_FUNCTIONS);

	return sampled && count && sampled->share >= annotator->functions.items[count - 1]->share;
}

static struct error *write_sampled(const struct listings *listings,
				   const struct annotator *annotator, const struct profile *profile,
				   struct json *json)
{
	const struct page_listing **by_tally =
		calloc(profile->tallies.count + 1, sizeof(*by_tally));

	TRY_ALLOC(by_tally);
	VECTOR_EACH(&profile->tallies, tally) {
		const struct sampled_function *sampled = sampled_in(annotator, *tally);

		by_tally[(*tally)->index] = table_get(&listings->by_function, (uintptr_t)sampled);
	}
	JSON_COLUMN(json, "sampled", &profile->samples, sample,
		    instruction_of(by_tally[sample->tally->index], sample));
	free(by_tally);
	return NULL;
}

struct error *page_code_json(struct annotator *annotator, const struct profile *profile,
			     struct call_tree *tree, struct json *json)
{
	struct listings listings = {0};

	json_begin_object(json, "code");

	struct error *error = write_listings(&listings, annotator, tree, json);

	if (!error)
		error = write_sampled(&listings, annotator, profile, json);
	json_unsigned(json, "count", listings.instructions);
	json_end_object(json);
	for (size_t i = 0; i < listings.count; i++)
		annotation_destroy(listings.items[i].annotation);
	table_free(&listings.by_function);
	text_free(&listings.scratch);
	return error;
}
