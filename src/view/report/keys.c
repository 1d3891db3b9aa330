#include "view/report/keys.h"

#include <strings.h>

#include "base/scan.h"
#include "view/source_place.h"

static void name_text(struct text *text, const struct value *value)
{
	text_name(text, value->name);
}

static void name_json(struct json *json, const char *key, const struct value *value)
{
	json_name(json, key, value->name);
}

static void number_json(struct json *json, const char *key, const struct value *value)
{
	if (value->number < 0)
		json_string(json, key, NULL);
	else
		json_signed(json, key, value->number);
}

static struct value comm_value(const struct subject *subject)
{
	return (struct value){.name = subject->tally->comm};
}

static struct value pid_value(const struct subject *subject)
{
	return (struct value){subject->tally->pid,
			      task_name(subject->tasks, subject->tally, TASK_PROCESS)};
}

static struct value tid_value(const struct subject *subject)
{
	return (struct value){subject->tally->tid,
			      task_name(subject->tasks, subject->tally, TASK_THREAD)};
}

static void task_text(struct text *text, const struct value *value)
{
	text_signed(text, value->number, 7);
	text_char(text, ':');
	text_name(text, value->name);
}

static void pid_json(struct json *json, const char *key, const struct value *value)
{
	number_json(json, key, value);
	name_json(json, "process", value);
}

static void tid_json(struct json *json, const char *key, const struct value *value)
{
	number_json(json, key, value);
	name_json(json, "thread", value);
}

static struct value cpu_value(const struct subject *subject)
{
	return (struct value){subject->tally->cpu};
}

static void cpu_text(struct text *text, const struct value *value)
{
	text_printf(text, "%03" PRId64, value->number);
}

static struct value dso_value(const struct subject *subject)
{
	return (struct value){.name = subject->function->binary->short_name};
}

/* A symbol's number is its mode, and this. */
enum { INLINED = 8 };

static struct value sym_value(const struct subject *subject)
{
	const struct function *function = subject->function;

	return (struct value){function->binary->mode + (function->inlined ? INLINED : 0),
			      function->name,
			      function_is_named(function) ? NULL : function->binary->short_name};
}

static const struct {
	char mark;
	const char *word;
} modes[MODE_COUNT] = {
	[MODE_UNKNOWN] = {'.', NULL},
	[MODE_KERNEL] = {'k', "kernel"},
	[MODE_USER] = {'.', "user"},
	[MODE_HYPERVISOR] = {'H', "hypervisor"},
	[MODE_GUEST_KERNEL] = {'g', "guest kernel"},
	[MODE_GUEST_USER] = {'u', "guest user"},
};

static void placed_name_text(struct text *text, const struct value *value)
{
	text_name(text, value->name);
	/* Outside any mapping, both are "[unknown]". */
	if (value->place && value->place != value->name) {
		text_put(text, " in ");
		text_name(text, value->place);
	}
	if (value->number >= INLINED)
		text_put(text, " (inlined)");
}

void function_text(struct text *text, const struct function *function)
{
	struct value value = sym_value(&(struct subject){.function = function});

	placed_name_text(text, &value);
}

static void sym_text(struct text *text, const struct value *value)
{
	text_add(text, (char[]){'[', modes[value->number % INLINED].mark, ']', ' '}, 4);
	placed_name_text(text, value);
}

static void sym_json(struct json *json, const char *key, const struct value *value)
{
	if (value->place) {
		json_string(json, key, NULL);
		json_name(json, "unnamed_in", value->place);
	} else {
		name_json(json, key, value);
	}
	json_string(json, "mode", modes[value->number % INLINED].word);
	if (value->number >= INLINED)
		json_bool(json, "inlined", true);
}

/* Without a line, the function stands for it. */
static struct value srcline_value(const struct subject *subject)
{
	const struct function *function = subject->function;
	struct value value = sym_value(subject);

	value.number = -1;
	return function->file ? (struct value){function->line, function->file} : value;
}

static void srcline_text(struct text *text, const struct value *value)
{
	if (value->number < 0)
		placed_name_text(text, value);
	else
		print_source_line(text, value->name, (u32)value->number);
}

static void srcline_json(struct json *json, const char *key, const struct value *value)
{
	if (value->number < 0) {
		json_string(json, key, NULL);
		json_name(json, "srcline_in", value->place ? value->place : value->name);
		return;
	}
	json_begin_object(json, key);
	json_name(json, "file", value->name);
	json_signed(json, "line", value->number);
	json_end_object(json);
}

static struct value srcfile_value(const struct subject *subject)
{
	return (struct value){.name = subject->function->file};
}

static void srcfile_text(struct text *text, const struct value *value)
{
	if (value->name)
		print_source_file(text, value->name);
	else
		text_put(text, "[unknown]");
}

static struct value event_value(const struct subject *subject)
{
	return (struct value){.name = subject->event};
}

static struct value host_value(const struct subject *subject)
{
	return (struct value){.name = subject->tally->source->host};
}

static struct value file_value(const struct subject *subject)
{
	return (struct value){.name = subject->tally->source->file};
}

static struct value field_value(const struct subject *subject)
{
	const struct field_value *field = &subject->tally->fields[subject->key->field];

	return (struct value){(s64)field->number, field->text, .kind = field->kind};
}

static void field_json(struct json *json, const char *key, const struct value *value)
{
	if (value->kind == TRACE_SIGNED)
		json_signed(json, key, value->number);
	else if (value->kind == TRACE_UNSIGNED)
		json_unsigned(json, key, (u64)value->number);
	else
		json_name(json, key, value->kind == TRACE_ABSENT ? NULL : value->name);
}

#define BY_TASK                                                 \
	{                                                       \
		.by_comm = true, .by_pid = true, .by_tid = true \
	}

static const struct key all_keys[] = {
	{"comm", "command", "Command", false, {.by_comm = true}, comm_value, name_text, name_json},
	{"pid", "tgid", "    Pid:Command", false, BY_TASK, pid_value, task_text, pid_json},
	{"tid", NULL, "    Tid:Command", false, BY_TASK, tid_value, task_text, tid_json},
	{"cpu", NULL, "CPU", false, {.by_cpu = true}, cpu_value, cpu_text, number_json},
	{"dso", NULL, "Shared Object", true, {0}, dso_value, name_text, name_json},
	{"sym", "symbol", "Symbol", true, {0}, sym_value, sym_text, sym_json},
	{"srcline",
	 NULL,
	 "Source:Line",
	 true,
	 {.by_line = true},
	 srcline_value,
	 srcline_text,
	 srcline_json},
	{"srcfile",
	 NULL,
	 "Source File",
	 true,
	 {.by_line = true},
	 srcfile_value,
	 srcfile_text,
	 name_json},
	{"event", NULL, "Event", false, {0}, event_value, name_text, name_json},
	{"host", NULL, "Host", false, {0}, host_value, name_text, name_json},
	{"file", NULL, "File", false, {0}, file_value, name_text, name_json},
};

_Static_assert(COUNT_OF(all_keys) + MAX_FIELDS <= MAX_KEYS, "all keys must fit in one report");

/* As in perf, the beginning of a name will do, in either case. */
static bool abbreviates(const char *word, size_t length, const char *name)
{
	return name && strncasecmp(word, name, length) == 0;
}

static bool is_full_name(const char *word, const struct key *key)
{
	return strcasecmp(word, key->name) == 0 ||
	       (key->alias && strcasecmp(word, key->alias) == 0);
}

static struct error *refuse_key(const char *word)
{
	struct text known = {0};

	for (size_t i = 0; i < COUNT_OF(all_keys); i++)
		text_printf(&known, "%s%s", i ? ", " : "", all_keys[i].name);

	struct error *error = error_new(
		ERROR_USAGE,
		"sort key '%s' is not supported; there are %s, trace, and the fields of tracepoints",
		word, text_string(&known));

	text_free(&known);
	return error;
}

static bool is_field(const struct session *session, const char *word)
{
	for (size_t i = 0; i < session->source_count; i++)
		VECTOR_EACH(&session->recordings[i]->events, event)
			if (event_field(*event, word))
				return true;
	return strcmp(word, WHOLE_TRACE_TEXT) == 0;
}

static struct error *add_field(struct keys *keys, const struct name *word)
{
	if (keys->field_count == MAX_FIELDS)
		return error_new(ERROR_USAGE, "--sort takes at most %d fields", MAX_FIELDS);

	struct key *key = &keys->fields[keys->field_count];
	bool whole = strcmp(word->raw, WHOLE_TRACE_TEXT) == 0;

	*key = (struct key){word->raw,
			    .heading = whole ? "Trace output" : word->printable,
			    .value = field_value,
			    .text = name_text,
			    .json = field_json,
			    .field = keys->field_count++};
	keys->items[keys->count++] = key;
	return NULL;
}

/* A key's full name wins over a field's, and that over the beginning of a key's name. */
static struct error *add_key(struct keys *keys, const struct name *word,
			     const struct session *session)
{
	const struct key *found = NULL;

	for (const struct key *key = all_keys; !found && key < all_keys + COUNT_OF(all_keys); key++)
		if (abbreviates(word->raw, word->raw_length, key->name) ||
		    abbreviates(word->raw, word->raw_length, key->alias))
			found = key;
	if (!(found && is_full_name(word->raw, found)) && is_field(session, word->raw))
		return add_field(keys, word);
	/* Rows are ordered by it anyway. */
	if (!keys->count && abbreviates(word->raw, word->raw_length, "overhead"))
		return NULL;
	if (!found)
		return session_knows_all_events(session) ? refuse_key(word->raw)
							 : add_field(keys, word);
	for (size_t i = 0; i < keys->count; i++)
		if (keys->items[i] == found)
			return NULL;
	keys->items[keys->count++] = found;
	return NULL;
}

static struct error *add_keys(struct keys *keys, const char *list, const struct session *session)
{
	for (struct bytes item; scan_item(&list, ", ", &item);) {
		const struct name *word = names_intern(session->names, item);

		TRY_ALLOC(word);
		TRY(add_key(keys, word, session));
	}
	return NULL;
}

/* A pipe or a trace.dat does not list its events beforehand. */
static bool lists_only_tracepoints(const struct session *session)
{
	for (size_t i = 0; i < session->source_count; i++) {
		const struct recording *recording = session->recordings[i];

		if (recording->form == FORM_PIPE || recording->is_trace_dat)
			return false;
		VECTOR_EACH(&recording->events, event)
			if (!(*event)->format)
				return false;
	}
	return true;
}

struct error *keys_parse(struct keys *keys, const char *list, const struct session *session)
{
	keys->count = keys->field_count = 0;
	if (!list && lists_only_tracepoints(session))
		list = WHOLE_TRACE_TEXT;
	if (!list || list[0] == '+')
		TRY(add_keys(keys, "comm,dso,sym", session));
	if (list)
		TRY(add_keys(keys, list + (list[0] == '+'), session));
	return keys->count ? NULL : error_new(ERROR_USAGE, "--sort needs at least one key");
}

struct error *keys_check(const struct keys *keys, const struct session *session)
{
	for (size_t i = 0; i < keys->field_count; i++)
		if (!is_field(session, keys->fields[i].name))
			return refuse_key(keys->fields[i].name);
	return NULL;
}

struct profile_options keys_needs(const struct keys *keys)
{
	struct profile_options all = {.field_count = keys->field_count};

	for (size_t i = 0; i < keys->field_count; i++)
		all.fields[i] = keys->fields[i].name;
	for (size_t i = 0; i < keys->count; i++) {
		const struct profile_options *needs = &keys->items[i]->needs;

		all.by_comm |= needs->by_comm;
		all.by_pid |= needs->by_pid;
		all.by_tid |= needs->by_tid;
		all.by_line |= needs->by_line;
		all.by_cpu |= needs->by_cpu;
	}
	return all;
}

bool keys_begin_with_function(const struct keys *keys)
{
	return keys->items[0]->value == sym_value;
}

void keys_text(const struct keys *keys, size_t index, struct value value, struct text *text)
{
	/* An unnamed address need not repeat a binary that has its own column. */
	for (size_t i = 0; i < keys->count && value.place; i++)
		if (keys->items[i]->value == dso_value)
			value.place = NULL;
	keys->items[index]->text(text, &value);
}

bool key_is_pinned(const struct key *key, const struct filter_options *filter)
{
	const char *list = NULL;

	if (key->value == comm_value)
		list = filter->comms;
	else if (key->value == dso_value)
		list = filter->dsos;
	else if (key->value == sym_value)
		list = filter->symbols;
	return list && !strchr(list, ',');
}

static int name_compare(const struct name *a, const struct name *b)
{
	if (a == b || !a || !b)
		return COMPARE(a != NULL, b != NULL);

	int order = memcmp(a->raw, b->raw, MIN(a->raw_length, b->raw_length));

	return order ? order : COMPARE(a->raw_length, b->raw_length);
}

int value_compare(const struct value *a, const struct value *b)
{
	if (a->number != b->number)
		return COMPARE(a->number, b->number);
	return a->name != b->name ? name_compare(a->name, b->name)
				  : name_compare(a->place, b->place);
}
