/* pprof's profile.proto, gzipped. */
#include <libdeflate.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/protobuf.h"
#include "format/build_id.h"
#include "profile/tallies.h"
#include "view/export/format.h"
#include "view/export/functions.h"

/* The numbers of the fields. In every message that has an id, it comes first. */
enum { ID = 1 };
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
};
enum { VALUE_TYPE = 1, VALUE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { MAPPING_FILE = 5, MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS, MAPPING_HAS_INLINES = 10 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

struct pprof {
	struct text out;
	struct numbering strings, mappings, functions, locations;
	struct function_numbers alone; /* the locations of functions with nothing inlined */
	struct text string, location, sample, labels;
	const struct tally *labelled; /* what `labels` describes */
};

/* Takes the string out of `pprof->string`. */
static u32 take_string(struct pprof *pprof)
{
	u32 number = numbering_of(&pprof->strings, text_bytes(&pprof->string));

	pprof->string.length = 0;
	return number;
}

static u32 string_of(struct pprof *pprof, const char *raw)
{
	text_escaped_string(&pprof->string, raw);
	return take_string(pprof);
}

static u32 mapping_of(struct pprof *pprof, struct binary *binary)
{
	u32 id = binary_number(&pprof->mappings, binary) + 1;

	if (!pprof->mappings.is_new)
		return id;

	struct build_id build_id = binary_build_id(binary);
	size_t mapping = proto_begin(&pprof->out, PROFILE_MAPPING);

	proto_number(&pprof->out, ID, id);
	proto_number(&pprof->out, MAPPING_FILE, string_of(pprof, binary->path->raw));
	text_hex_bytes(&pprof->string, build_id_bytes(&build_id));
	proto_number(&pprof->out, MAPPING_BUILD_ID, take_string(pprof));
	/* Otherwise pprof would look for names itself, in whatever file has this path. */
	for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINES; flag++)
		proto_number(&pprof->out, flag, true);
	proto_end(&pprof->out, mapping);
	return id;
}

static u32 function_of(struct pprof *pprof, const struct function *function)
{
	u32 strings[2];

	function_put_label(&pprof->string, function);
	strings[0] = take_string(pprof);
	strings[1] = function->file ? string_of(pprof, function->file->raw) : 0;

	u32 id = numbering_of(&pprof->functions, BYTES_OF_VALUE(strings)) + 1;

	if (pprof->functions.is_new) {
		size_t message = proto_begin(&pprof->out, PROFILE_FUNCTION);

		proto_number(&pprof->out, ID, id);
		proto_number(&pprof->out, FUNCTION_NAME, strings[0]);
		proto_number(&pprof->out, FUNCTION_FILE, strings[1]);
		proto_end(&pprof->out, message);
	}
	return id;
}

/* A location is a function with all that is inlined into it at one address, innermost first. */
static u32 location_of(struct pprof *pprof, const struct function *const *functions, size_t count)
{
	struct text *body = &pprof->location;

	body->length = 0;
	proto_number(body, LOCATION_MAPPING, mapping_of(pprof, functions[count - 1]->binary));
	for (size_t i = 0; i < count; i++) {
		size_t line = proto_begin(body, LOCATION_LINE);

		proto_number(body, LINE_FUNCTION, function_of(pprof, functions[i]));
		proto_number(body, LINE_NUMBER, functions[i]->line);
		proto_end(body, line);
	}

	u32 id = numbering_of(&pprof->locations, text_bytes(body)) + 1;

	if (pprof->locations.is_new) {
		size_t message = proto_begin(&pprof->out, PROFILE_LOCATION);

		proto_number(&pprof->out, ID, id);
		text_add(&pprof->out, body->data, body->length);
		proto_end(&pprof->out, message);
	}
	return id;
}

static void put_locations(struct pprof *pprof, const struct tally *tally)
{
	size_t list = proto_begin(&pprof->sample, SAMPLE_LOCATIONS);

	for (size_t first = 0, count; first < tally->depth; first += count) {
		const struct function *const *functions = tally->stack + first;
		u32 fresh = NOT_NUMBERED, *id = &fresh;

		for (count = 1; first + count < tally->depth && functions[count - 1]->inlined &&
				functions[count]->binary == functions[0]->binary;)
			count++;
		if (count == 1)
			id = function_number(&pprof->alone, *functions);
		if (*id == NOT_NUMBERED)
			*id = location_of(pprof, functions, count);
		proto_varint(&pprof->sample, *id);
	}
	proto_end(&pprof->sample, list);
}

static void add_label(struct pprof *pprof, const char *key, const char *value)
{
	if (!value || !*value)
		return;

	size_t label = proto_begin(&pprof->labels, SAMPLE_LABEL);

	proto_number(&pprof->labels, LABEL_KEY, string_of(pprof, key));
	proto_number(&pprof->labels, LABEL_TEXT, string_of(pprof, value));
	proto_end(&pprof->labels, label);
}

/* As text, because pprof drops a label whose number is 0, and scales the others. */
static void add_id_label(struct pprof *pprof, const char *key, s32 id)
{
	char digits[16];

	snprintf(digits, sizeof(digits), "%d", id);
	add_label(pprof, key, id < 0 ? NULL : digits);
}

static void put_sample(struct pprof *pprof, const struct tally *tally)
{
	struct text *sample = &pprof->sample;

	if (!pprof->labelled || !same_origin(pprof->labelled, tally)) {
		pprof->labelled = tally;
		pprof->labels.length = 0;
		add_label(pprof, "host", tally->source->recording->host.name);
		add_label(pprof, "architecture", recording_machine(tally->source->recording));
		add_label(pprof, "command", tally->comm->raw);
		add_id_label(pprof, "process", tally->pid);
		add_id_label(pprof, "thread", tally->tid);
	}
	sample->length = 0;
	put_locations(pprof, tally);
	proto_number(sample, SAMPLE_VALUES, tally->weight.samples);
	proto_number(sample, SAMPLE_VALUES, MIN(tally->weight.period, INT64_MAX));
	if (pprof->labels.length)
		text_add(sample, pprof->labels.data, pprof->labels.length);
	proto_bytes(&pprof->out, PROFILE_SAMPLE, text_bytes(sample));
}

static void put_value_type(struct pprof *pprof, unsigned field, const char *type, const char *unit)
{
	size_t message = proto_begin(&pprof->out, field);

	proto_number(&pprof->out, VALUE_TYPE, string_of(pprof, type));
	proto_number(&pprof->out, VALUE_UNIT, string_of(pprof, unit));
	proto_end(&pprof->out, message);
}

/* As pprof merges profiles: the earliest start, and the sum of the durations. */
static void put_times(struct text *out, const struct session *session)
{
	u64 start = 0, duration = 0;

	for (size_t i = 0; i < session->source_count; i++) {
		const struct recording *recording = session->recordings[i];
		u64 wall = recording_start_on_the_wall(recording, recording->totals.first_time);

		if (wall && (!start || wall < start))
			start = wall;
		if (recording->totals.last_time > recording->totals.first_time)
			duration += recording->totals.last_time - recording->totals.first_time;
	}
	proto_number(out, PROFILE_TIME, start);
	if (!session->options.filter.time)
		proto_number(out, PROFILE_DURATION, duration);
}

static bool put_gzipped(struct text *out, struct bytes plain)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
	size_t room = libdeflate_gzip_compress_bound(NULL, plain.size);
	bool enough = compressor && text_reserve(out, room);

	if (enough)
		out->length += libdeflate_gzip_compress(compressor, plain.data, plain.size,
							out->data + out->length, room);
	libdeflate_free_compressor(compressor);
	return enough;
}

static struct error *write_pprof(struct export_job *job)
{
	const struct export_event *event = job->events.chosen;
	struct pprof pprof = {0};
	struct text *texts[] = {&pprof.out, &pprof.string, &pprof.location, &pprof.sample,
				&pprof.labels};

	string_of(&pprof, ""); /* must be the first */
	put_value_type(&pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
	put_value_type(&pprof, PROFILE_SAMPLE_TYPE, event->name, event_unit(event));
	put_value_type(&pprof, PROFILE_PERIOD_TYPE, event->name, event_unit(event));
	proto_number(&pprof.out, PROFILE_PERIOD,
		     event->weight.period / MAX(event->weight.samples, 1));
	put_times(&pprof.out, job->session);
	VECTOR_EACH(&job->profile->tallies, tally)
		put_sample(&pprof, *tally);
	VECTOR_EACH(&pprof.strings.items, string)
		proto_bytes(&pprof.out, PROFILE_STRING, *string);

	bool enough = put_gzipped(&job->output.text, text_bytes(&pprof.out));

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		enough &= !texts[i]->failed;
		text_free(texts[i]);
	}
	enough &= numbering_free(&pprof.strings);
	enough &= numbering_free(&pprof.mappings);
	enough &= numbering_free(&pprof.functions);
	enough &= numbering_free(&pprof.locations);
	enough &= function_numbers_free(&pprof.alone);
	return enough ? NULL : error_no_memory();
}

const struct export_format pprof_format = {
	.name = "pprof",
	.endings = {".pprof", ".pb.gz"},
	.needs = {.by_pid = true,
		  .by_tid = true,
		  .by_line = true,
		  .lines_of_calls = true,
		  .ordered = true},
	.write = write_pprof,
};
