/* `info --json`: one object on one line. Every member is always there; null means unrecorded. */
#include "base/json.h"
#include "base/scan.h"
#include "format/describe/counts.h"
#include "format/describe/raw_events.h"
#include "format/packed/archive.h"
#include "view/describe/info.h"

static void json_nonzero(struct json *json, const char *key, u64 value)
{
	json_optional(json, key, value != 0, value);
}

static void write_format(struct json *json, const struct info *info)
{
	const struct recording *recording = info->recording;

	json_begin_object(json, "format");
	json_string(json, "form", info->form);
	json_string(json, "byte_order", recording->big_endian ? "big" : "little");
	json_nonzero(json, "word_bits", (u64)recording->word_size * 8);
	json_string(json, "file_compression", recording->compression);
	json_string(json, "record_compression", info->compressed_records ? "zstd" : NULL);
	json_string(json, "content", recording_holds_counts(recording) ? "counts" : "samples");
	json_end_object(json);
}

static void write_recorder(struct json *json, const struct info *info)
{
	json_begin_object(json, "recorder");
	json_string(json, "name", info->recorder);
	json_string(json, "version", info->version);
	json_begin_array(json, "command_line");
	VECTOR_EACH(&info->recording->host.command_line, word)
		json_string(json, NULL, *word);
	json_end_array(json);
	json_end_object(json);
}

static void write_machine(struct json *json, const struct info *info)
{
	const struct host *host = &info->recording->host;

	json_begin_object(json, "machine");
	json_string(json, "host", host->name);
	json_string(json, "architecture", info->machine);
	json_string(json, "kernel", host->release);
	json_string(json, "processor", host->cpu_description);
	json_string(json, "cpu_id", host->cpu_id);
	json_nonzero(json, "cpus_online", host->cpus_online);
	json_nonzero(json, "cpus_available", host->cpus_available);
	json_nonzero(json, "memory_kib", host->memory_kib);
	json_end_object(json);
}

static void write_times(struct json *json, const struct info *info)
{
	const struct recording *recording = info->recording;

	json_begin_object(json, "time");
	json_nonzero(json, "started_unix", info->start / NS_PER_SECOND);
	json_optional(json, "file_modified_unix", S_ISREG(recording->status.st_mode),
		      (u64)recording->status.st_mtime);
	json_optional(json, "first_sample_ns", info->timed, recording->totals.first_time);
	json_optional(json, "last_sample_ns", info->timed, recording->totals.last_time);
	json_optional(json, "duration_ns", info->timed, info->duration);
	json_end_object(json);
}

static void write_totals(struct json *json, const struct info *info)
{
	const struct recording_totals *totals = &info->recording->totals;

	json_begin_object(json, "totals");
	json_unsigned(json, "records", record_count(info->recording));
	json_unsigned(json, "samples", totals->samples);
	json_unsigned(json, "lost_samples", totals->lost_samples);
	json_unsigned(json, "lost_records", totals->lost_records);
	json_unsigned(json, "throttles", info->throttles);
	json_unsigned(json, "aux_bytes_skipped", totals->aux_bytes);
	json_end_object(json);
}

static void write_decoded_names(struct json *json, const struct recording *recording,
				const struct event *event)
{
	struct text names = {0};
	struct bytes name;

	event_decoded_names(&names, recording, event, " ");
	json_begin_array(json, "decoded");
	for (const char *at = text_string(&names); scan_item(&at, " ", &name);)
		json_bytes(json, NULL, name);
	json_end_array(json);
	json->text->failed |= names.failed;
	text_free(&names);
}

static void write_event(struct json *json, const struct recording *recording,
			const struct event *event, const struct event_census *counts)
{
	const struct attr *attr = &event->attr;
	bool by_frequency = attr_has(attr, ATTR_FREQ);

	json_begin_object(json, NULL);
	json_string(json, "name", event->name);
	write_decoded_names(json, recording, event);
	json_unsigned(json, "type", attr->type);
	json_hex(json, "config", attr->config);
	json_nonzero(json, "frequency", by_frequency ? attr->sample_period : 0);
	json_nonzero(json, "period", by_frequency ? 0 : attr->sample_period);
	json_optional(json, "leader", event->leader, event->leader ? event->leader->index : 0);
	json_begin_array(json, "sample_fields");
	for (unsigned bit = 0; bit < 64; bit++)
		if (attr->sample_type & BIT(bit) && sample_field_name(BIT(bit)))
			json_string(json, NULL, sample_field_name(BIT(bit)));
	json_end_array(json);
	json_unsigned(json, "samples", counts->samples);
	json_unsigned(json, "count", counts->period);
	json_unsigned(json, "lost_samples", counts->lost_samples);
	json_end_object(json);
}

static void write_build_ids(struct json *json, const struct census *census)
{
	struct text digits = {0};

	json_begin_array(json, "build_ids");
	VECTOR_EACH(&census->files, file) {
		digits.length = 0;
		text_build_id(&digits, &file->build_id);
		json_begin_object(json, NULL);
		json_string(json, "path", file->path);
		json_string(json, "build_id", text_string(&digits));
		json_end_object(json);
	}
	json_end_array(json);
	json->text->failed |= digits.failed;
	text_free(&digits);
}

static void write_packed_files(struct json *json, const struct archive *archive)
{
	json_begin_array(json, "packed_files");
	VECTOR_EACH(archive_files(archive), file) {
		json_begin_object(json, NULL);
		json_string(json, "kind", packed_kind_name(file->entry.kind));
		json_string(json, "path", file->entry.path);
		json_unsigned(json, "size", packed_file_size(file));
		json_end_object(json);
	}
	json_end_array(json);
}

void info_json(struct text *text, const struct info *info)
{
	struct json json = {.text = text};

	json_begin_object(&json, NULL);
	json_string(&json, "file", info->recording->path);
	write_format(&json, info);
	write_recorder(&json, info);
	write_machine(&json, info);
	write_times(&json, info);
	write_totals(&json, info);
	json_begin_array(&json, "events");
	VECTOR_EACH(&info->recording->events, event)
		write_event(&json, info->recording, *event,
			    &info->census.events.items[(*event)->index]);
	json_end_array(&json);
	write_build_ids(&json, &info->census);
	write_packed_files(&json, info->recording->archive);
	json_end_object(&json);
	text_char(text, '\n');
}
