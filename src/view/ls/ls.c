#include "base/escape.h"
#include "base/json.h"
#include "view/ls/facts.h"

static void label(struct text *text, const char *name)
{
	text_printf(text, "\n  %-10s", name);
}

static void print_long(struct text *text, const struct summary *summary)
{
	text_fact(text, summary, FACT_FILE, false);
	if (summary->format) {
		label(text, "format");
		text_printf(text, "%s (%s%s%s)%s", summary->format, summary->form,
			    summary->compression ? ", " : "",
			    summary->compression ? summary->compression : "",
			    summary->packed ? ", packed" : "");
	}
	for (enum fact fact = FACT_WHEN; fact < FACT_COUNT; fact++) {
		if (fact == FACT_STATE)
			continue;
		label(text, fact_name(fact));
		text_fact(text, summary, fact, false);
		if (fact == FACT_ARCH && summary->cpu) {
			label(text, "cpu");
			text_escaped_string(text, summary->cpu);
		}
	}
	if (summary->damage) {
		label(text, "damaged");
		text_escaped_string(text, summary->damage);
	}
	text_char(text, '\n');
}

static void print_json(struct text *text, const struct summary *summary)
{
	struct json *json = &(struct json){text};

	json_begin_object(json, NULL);
	json_string(json, "file", summary->path);
	json_string(json, "format", summary->format);
	json_string(json, "form", summary->form);
	json_string(json, "file_compression", summary->compression);
	json_optional(json, "started_unix", summary->started, summary->started / NS_PER_SECOND);
	json_unsigned(json, "file_modified_unix", summary->modified / NS_PER_SECOND);
	json_string(json, "host", summary->host);
	json_string(json, "architecture", summary->machine);
	json_string(json, "processor", summary->cpu);
	json_string(json, "kernel", summary->release);
	json_optional(json, "duration_ns", summary->timed, summary->duration);
	json_unsigned(json, "size", summary->size);
	json_bool(json, "packed", summary->packed);
	json_string(json, "damage", summary->damage);
	json_begin_array(json, "events");
	VECTOR_EACH(&summary->events, event) {
		json_begin_object(json, NULL);
		json_string(json, "name", event->name);
		json_string(json, "decoded", event->decoded);
		json_end_object(json);
	}
	json_end_array(json);
	json_bool(json, "more_events", summary->more_events);
	json_begin_array(json, "command_line");
	VECTOR_EACH(&summary->command_line, word)
		json_string(json, NULL, *word);
	json_end_array(json);
	json_end_object(json);
}

static void print_path(struct text *text, const struct summary *summary)
{
	text_add(text, summary->path, strlen(summary->path) + 1);
}

struct error *ls_print(const struct summaries *listing, enum ls_style style, size_t width,
		       struct output *output)
{
	static const struct {
		void (*print)(struct text *text, const struct summary *summary);
		const char *before, *between, *after;
	} styles[] = {
		[LS_TABLE] = {NULL, "", "", ""},
		[LS_LONG] = {print_long, "", "\n", ""},
		[LS_JSON] = {print_json, "[", ",\n", "]\n"},
		[LS_PATHS] = {print_path, "", "", ""},
	};

	if (style == LS_TABLE)
		return ls_table(listing, width, output);
	text_put(&output->text, styles[style].before);
	VECTOR_EACH(listing, summary) {
		text_put(&output->text, summary == listing->items ? "" : styles[style].between);
		styles[style].print(&output->text, summary);
		TRY(output_drain(output));
	}
	text_put(&output->text, styles[style].after);
	return NULL;
}
