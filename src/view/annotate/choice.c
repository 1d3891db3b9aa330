#include "view/annotate/choice.h"

#include "binary/demangle.h"
#include "binary/search/findings.h"

enum { HOTTEST_FUNCTIONS = 5, LISTED_CANDIDATES = 20 };

typedef bool likeness(const char *name, struct bytes wanted);

static bool is_same(const char *name, struct bytes wanted)
{
	return bytes_equal(bytes_of(name), wanted);
}

/* Without ELFv1's dot, template arguments, "const", a script's place, or an ending like ".isra". */
static bool has_stem(const char *name, struct bytes wanted)
{
	name += *name == '.';
	if (strncmp(name, (const char *)wanted.data, wanted.size) != 0)
		return false;

	const char *rest = name + wanted.size;

	return *rest == '<' ? bytes_end_with(bytes_of(rest), ">") : strchr("(. [", *rest) != NULL;
}

/* Whether a name may begin after `at`: a return type's end, "::", or V8's mark as in "JS:*". */
static bool is_separator(const char *name, const char *at)
{
	return strchr(": ", *at) ||
	       (strchr("*~^+", *at) && at > name && at - 1 == strchr(name, ':'));
}

/* Also without what comes before it, but not among parameters or template arguments. */
static bool has_inner_stem(const char *name, struct bytes wanted)
{
	int depth = 0;

	for (const char *at = name; *at; at++) {
		depth += !!strchr("(<", *at) - !!strchr(")>", *at);
		if (depth <= 0 && is_separator(name, at) && has_stem(at + 1, wanted))
			return true;
	}
	return false;
}

static bool has_part(const char *name, struct bytes wanted)
{
	return memmem(name, strlen(name), wanted.data, wanted.size);
}

/* The name with its parameters, which tell overloaded functions apart. Replaces the text. */
static const char *signature_of(const struct sampled_function *sampled, struct text *text)
{
	const struct function *function = sampled->function;
	struct bytes symbol = binary_symbol_at(function->binary, sampled->offset);

	text->length = 0;
	text_signature(text, symbol);
	return bytes_equal(text_bytes(text), symbol) || text->failed ? function->name->raw
								     : text_string(text);
}

static struct error *choose_like(const struct annotator *annotator, struct bytes wanted,
				 likeness *is_like, struct choice *choice)
{
	bool has_parameters = memchr(wanted.data, '(', wanted.size), ok = true;
	struct text text = {0};

	VECTOR_EACH(&annotator->functions, sampled)
		if (is_like((*sampled)->function->name->raw, wanted) ||
		    (has_parameters && is_like(signature_of(*sampled, &text), wanted)))
			ok &= VECTOR_PUSH(choice, *sampled);
	ok &= !text.failed;
	text_free(&text);
	return ok ? NULL : error_no_memory();
}

/* Only the closest kind of likeness counts. `symbol` may be mangled. */
static struct error *choose_named(const struct annotator *annotator, struct bytes symbol,
				  struct choice *choice)
{
	static likeness *const kinds[] = {is_same, has_stem, has_inner_stem};
	struct text wanted = {0};

	text_signature(&wanted, symbol);

	struct error *error = wanted.failed ? error_no_memory() : NULL;

	for (size_t i = 0; !error && !choice->count && i < COUNT_OF(kinds); i++)
		error = choose_like(annotator, text_bytes(&wanted), kinds[i], choice);
	text_free(&wanted);
	return error;
}

struct bytes choice_name_part(const char *symbol)
{
	struct bytes part = {(const u8 *)symbol, strcspn(symbol, "#")};
	struct text readable = {0};

	text_signature(&readable, part);
	if (!bytes_equal(text_bytes(&readable), part) || strchr(symbol, '('))
		part.size = 0;
	text_free(&readable);
	return part;
}

/* "NAME#2" is the second hottest of that name. */
static struct error *choose_numbered(const struct annotator *annotator, const char *symbol,
				     struct choice *choice)
{
	const char *mark = strrchr(symbol, '#');
	char *end = NULL;
	unsigned long number = mark && mark > symbol ? strtoul(mark + 1, &end, 10) : 0;

	if (!number || *end)
		return NULL;
	TRY(choose_named(annotator, (struct bytes){(const u8 *)symbol, (size_t)(mark - symbol)},
			 choice));

	bool exists = number <= choice->count;

	if (exists)
		choice->items[0] = choice->items[number - 1];
	choice->count = exists;
	return NULL;
}

/* Static functions of one name are best told apart by their source. */
static const char *source_of(const struct sampled_function *sampled, struct text *text)
{
	const struct source_frame *frame =
		binary_source_at(sampled->function->binary, sampled->offset, true);

	while (frame && frame->outer)
		frame = frame->outer;
	text->length = 0;
	if (frame && frame->file)
		text_printf(text, ", from %s:%u", frame->file->raw, frame->line);
	return text_string(text);
}

/* `stem` is what they are numbered under; NULL if they are merely similar. */
static void list_candidates(const struct choice *choice, const char *stem, struct notes *notes)
{
	struct text signature = {0}, source = {0};

	for (size_t i = 0; i < MIN(choice->count, LISTED_CANDIDATES); i++) {
		const struct sampled_function *sampled = choice->items[i];
		const char *name = signature_of(sampled, &signature);
		const char *path = sampled->function->binary->path->raw;

		if (stem)
			notes_add(notes, "%6.2f%%  %s#%zu is %s at offset %#" PRIx64 " of %s%s",
				  sampled->share, stem, i + 1, name, sampled->offset, path,
				  source_of(sampled, &source));
		else
			notes_add(notes, "%6.2f%%  %s in %s has a similar name", sampled->share,
				  name, path);
	}
	if (choice->count > LISTED_CANDIDATES)
		notes_add(notes, "and %zu more", choice->count - LISTED_CANDIDATES);
	text_free(&signature);
	text_free(&source);
}

static bool lacks_symbols(struct binary *binary)
{
	enum standing standing = binary_standing(binary);

	return standing == MISSING || standing == MISMATCHED || binary_is_stripped(binary);
}

/* Of the binaries that lack symbols, the one with the most unnamed samples; or NULL. */
static struct binary *most_missed(const struct session *session)
{
	const struct binary_count *most = NULL;

	VECTOR_EACH(&session->unnamed.by_binary, count)
		if (count->samples > (most ? most->samples : 0) && lacks_symbols(count->binary))
			most = count;
	return most ? most->binary : NULL;
}

static struct error *explain_none(const struct session *session, const char *symbol)
{
	struct binary *missed = most_missed(session);
	struct text text = {0};

	if (symbol)
		text_printf(&text, "no sample is known to lie in '%s'", symbol);
	else
		text_put(&text, "no sample lies in a named function");
	if (missed) {
		text_printf(&text, ", but the recorded %s %s: ", missed->path->raw,
			    binary_is_stripped(missed) ? "lacks names" : "is missing");
		binary_explain_unnamed(missed, &text);
	}

	struct error *error = error_new(ERROR_FAILED, "%s", text_string(&text));

	text_free(&text);
	return error;
}

struct error *choose_symbol(const struct annotator *annotator, const char *symbol,
			    struct notes *notes, struct choice *choice)
{
	TRY(choose_named(annotator, bytes_of(symbol), choice));
	if (!choice->count)
		TRY(choose_numbered(annotator, symbol, choice));
	if (choice->count == 1)
		return NULL;
	if (choice->count) {
		list_candidates(choice, symbol, notes);
		return error_new(
			ERROR_FAILED,
			"%zu functions are named '%s'; choose one, as with '%s#1' or --dsos",
			choice->count, symbol, symbol);
	}

	struct bytes before_parameters = {(const u8 *)symbol, 1 + strcspn(symbol + 1, "(")};

	TRY(choose_like(annotator, before_parameters, has_part, choice));
	list_candidates(choice, NULL, notes);
	return explain_none(annotator->session, symbol);
}

struct error *choose_hottest(const struct annotator *annotator, double percent_limit,
			     struct choice *choice)
{
	VECTOR_EACH(&annotator->functions, sampled)
		if (percent_limit > 0 ? (*sampled)->share >= percent_limit
				      : choice->count < HOTTEST_FUNCTIONS && (*sampled)->share > 0)
			TRY_ALLOC(VECTOR_PUSH(choice, *sampled));
	if (choice->count)
		return NULL;
	if (percent_limit > 0 && annotator->functions.count)
		return error_new(ERROR_FAILED, "no function reaches %g%%; the hottest has %.2f%%",
				 percent_limit, annotator->functions.items[0]->share);
	return explain_none(annotator->session, NULL);
}
