#include "files/diagnosis.h"

#include "base/escape.h"

const char *standing_name(enum standing standing)
{
	static const char *const names[] = {"verified", "unverified", "mismatched", "missing",
					    "no file"};

	return names[standing];
}

void place_outcome(const struct refusal *place, struct text *text)
{
	struct refusal unnamed = *place;

	unnamed.path = "it";
	if (place->verdict == ACCEPTED || place->verdict == NOT_FOUND)
		text_put(text, place->verdict == ACCEPTED ? "used" : "not there");
	else
		refusal_reason(&unnamed, text);
}

static const char *mending_flag(const struct findings *findings, struct text *comment)
{
	if (findings->is_generated) {
		text_put(comment, "DIR/tmp holds the map; or pack on the recording machine");
		return "--symfs DIR";
	}
	if (findings->is_kernel && findings->refusal.verdict != STRIPPED) {
		text_put(comment, "FILE is /proc/kallsyms of the recorded boot, read as root");
		return "--kallsyms FILE";
	}
	if (!findings->build_id.size) {
		text_put(
			comment,
			"DIR holds the recorded file under its path; or pack on the recording machine");
		return "--symfs DIR";
	}
	text_printf(comment, "DIR holds the %sfile with build id ",
		    findings->refusal.verdict == STRIPPED ? "debug " : "");
	text_hex_bytes(comment, build_id_bytes(&findings->build_id));
	return "--symbols DIR";
}

static void put_command(struct text *text, const struct findings *findings)
{
	struct text comment = {0};
	const char *flag = mending_flag(findings, &comment);

	text_put(text, "anyperf pack -i ");
	text_shell_word(text, findings->recording->path);
	text_printf(text, " -o mended.data %s  # %s", flag, text_string(&comment));
	text->failed |= comment.failed;
	text_free(&comment);
}

static const char *keep(struct diagnoses *diagnoses, struct text *text)
{
	const char *kept = text->failed ? NULL : arena_string(&diagnoses->arena, text_bytes(text));

	text_free(text);
	return kept;
}

static struct error *diagnose(struct diagnoses *diagnoses, struct diagnosis *diagnosis)
{
	const struct findings *findings = &diagnosis->findings;
	enum verdict verdict = findings->refusal.verdict;
	struct text text = {0};

	if (findings->standing <= UNVERIFIED && !diagnosis->use.unnamed_samples)
		return NULL;
	refusal_reason(&findings->refusal, &text);
	TRY_ALLOC(diagnosis->problem = keep(diagnoses, &text));
	diagnosis->remedy = refusal_remedy(&findings->refusal, findings->is_kernel);
	if (findings->standing == WITHOUT_FILE || verdict == NOT_COVERED ||
	    verdict == REPLACED_WHILE_RECORDING || findings->recording->is_trace_dat)
		return NULL;
	put_command(&text, findings);
	TRY_ALLOC(diagnosis->command = keep(diagnoses, &text));
	return NULL;
}

struct error *diagnoses_make(const struct usage *usage, struct diagnoses *diagnoses)
{
	diagnoses->samples = usage->samples;
	VECTOR_EACH(&usage->binaries, used) {
		TRY_ALLOC(VECTOR_PUSH(diagnoses,
				      (struct diagnosis){*used, binary_findings(used->binary)}));
		TRY(diagnose(diagnoses, &VECTOR_LAST(diagnoses)));
	}
	return NULL;
}

void diagnoses_free(struct diagnoses *diagnoses)
{
	VECTOR_FREE(diagnoses);
	arena_free(&diagnoses->arena);
}

static void places_json(const struct findings *findings, struct json *json)
{
	struct text outcome = {0};

	json_begin_array(json, "looked");
	for (size_t i = 0; i < findings->place_count; i++) {
		outcome.length = 0;
		place_outcome(&findings->places[i], &outcome);
		json_begin_object(json, NULL);
		json_string(json, "place", findings->places[i].path);
		json_string(json, "outcome", text_string(&outcome));
		json_end_object(json);
	}
	json_end_array(json);
	json->text->failed |= outcome.failed;
	text_free(&outcome);
}

static void diagnosis_json(const struct diagnosis *diagnosis, u64 all_samples, struct json *json)
{
	const struct findings *findings = &diagnosis->findings;
	struct text *id;

	json_begin_object(json, NULL);
	json_name(json, "path", diagnosis->use.binary->path);
	json_string(json, "file", findings->recording->path);
	id = json_raw(json, "build_id");
	text_put(id, findings->build_id.size ? "\"" : "null");
	text_hex_bytes(id, build_id_bytes(&findings->build_id));
	text_put(id, findings->build_id.size ? "\"" : "");
	json_string(json, "status", standing_name(findings->standing));
	json_unsigned(json, "samples", diagnosis->use.own_samples);
	json_decimal(json, "percent",
		     100.0 * (double)diagnosis->use.own_samples / (double)all_samples, 2);
	json_unsigned(json, "samples_with_callers", diagnosis->use.samples);
	json_unsigned(json, "unnamed_samples", diagnosis->use.unnamed_samples);
	json_bool(json, "symbols", findings->has_symbols);
	json_bool(json, "unwind_tables", findings->has_unwind_tables);
	json_bool(json, "lines", findings->has_lines);
	json_string(json, "debug_file", findings->debug_file);
	places_json(findings, json);
	json_string(json, "problem", diagnosis->problem);
	json_string(json, "remedy", diagnosis->remedy);
	json_string(json, "command", diagnosis->command);
	json_end_object(json);
}

void diagnoses_json(const struct diagnoses *diagnoses, struct json *json)
{
	json_unsigned(json, "samples", diagnoses->samples);
	json_begin_array(json, "binaries");
	VECTOR_EACH(diagnoses, diagnosis)
		diagnosis_json(diagnosis, diagnoses->samples, json);
	json_end_array(json);
}
