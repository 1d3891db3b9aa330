#include "tracepoint/formats.h"

#include <stdlib.h>

#include "tracepoint/program.h"

struct trace_formats *trace_formats_create(bool big_endian, unsigned long_size)
{
	struct trace_formats *formats = calloc(1, sizeof(*formats));

	if (!formats)
		return NULL;
	formats->target = (struct trace_target){big_endian, long_size == 4 ? 4 : 8};
	pthread_mutex_init(&formats->lock, NULL);
	return formats;
}

void trace_formats_destroy(struct trace_formats *formats)
{
	if (!formats)
		return;
	table_free(&formats->by_id);
	table_free(&formats->strings);
	arena_free(&formats->arena);
	pthread_mutex_destroy(&formats->lock);
	free(formats);
}

/* The value of a line "KEY: value"; empty if the next line is another. */
static struct bytes take_heading(struct bytes *rest, const char *key)
{
	struct lexer lexer = lexer_over(bytes_take_until(rest, '\n'));

	if (!lexer_accept(&lexer, key) || !lexer_accept(&lexer, ":"))
		return (struct bytes){0};
	return lexer_rest(&lexer);
}

struct error *trace_formats_add(struct trace_formats *formats, struct bytes system,
				struct bytes text)
{
	struct bytes name = take_heading(&text, "name"), digits = take_heading(&text, "ID");
	u64 id;

	if (!name.size || !take_number(&digits, &id))
		return error_new(ERROR_DAMAGED, "a tracepoint's format lacks its name or its id");

	struct trace_format *format = ARENA_NEW(&formats->arena, struct trace_format);

	TRY_ALLOC(format);
	*format = (struct trace_format){
		.id = id,
		.system = arena_string(&formats->arena, system),
		.name = arena_string(&formats->arena, name),
		.state = ARENA_NEW(&formats->arena, struct trace_format_state),
	};
	TRY_ALLOC(format->system && format->name && format->state);
	format->state->set = formats;
	format->state->text = text;
	TRY_ALLOC(table_set(&formats->by_id, id, format));
	return NULL;
}

const struct trace_format *trace_formats_find(const struct trace_formats *formats, u64 id)
{
	return table_get(&formats->by_id, id);
}

/* Each line is like: 0xffffffff8be30a46 : "text\n" */
struct error *trace_formats_add_strings(struct trace_formats *formats, struct bytes text)
{
	while (text.size) {
		struct bytes line = bytes_take_until(&text, '\n');
		u64 address;

		if (!take_number(&line, &address))
			continue;
		bytes_take_until(&line, '"');
		if (!bytes_end_with(line, "\""))
			continue;

		struct bytes *string = arena_alloc(&formats->arena, sizeof(*string) + line.size);

		TRY_ALLOC(string);
		string->data = (u8 *)(string + 1);
		string->size = unescape(bytes_before(line, line.size - 1), (u8 *)(string + 1));
		TRY_ALLOC(table_set(&formats->strings, address, string));
	}
	return NULL;
}

const struct bytes *formats_string(const struct trace_formats *formats, u64 address)
{
	return table_get(&formats->strings, address);
}

const struct trace_fields *format_fields(const struct trace_format *format)
{
	struct trace_format_state *state = format->state;
	struct trace_formats *set = state->set;

	if (likely(state->fields))
		return state->fields;
	pthread_mutex_lock(&set->lock);
	if (!state->fields) {
		struct trace_fields *fields = ARENA_NEW(&set->arena, struct trace_fields);

		if (fields && fields_parse(fields, state->text, set->target, &set->arena))
			state->fields = fields;
	}
	pthread_mutex_unlock(&set->lock);
	return state->fields;
}

const struct program *format_program(const struct trace_format *format)
{
	struct trace_format_state *state = format->state;

	if (likely(state->program))
		return state->program;

	const struct trace_fields *fields = format_fields(format);

	pthread_mutex_lock(&state->set->lock);
	if (fields && !state->program)
		state->program = program_compile(format, fields, &state->set->arena);
	pthread_mutex_unlock(&state->set->lock);
	return state->program;
}
