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

struct mend {
	const char *step; /* that comes before the command */
	const char *flag, *value;
};

/* No step means that no file would help, or that the usual remedy says it best. */
static struct mend choose_mend(const struct findings *findings)
{
	enum verdict verdict = findings->refusal.verdict;

	if (findings->standing == WITHOUT_FILE || verdict >= NOT_COVERED ||
	    verdict == REPLACED_WHILE_RECORDING || verdict == OUTSIDE_CONTAINER ||
	    findings->recording->is_trace_dat)
		return (struct mend){0};
	if (verdict == OTHER_VDSO)
		return (struct mend){
			"pack on the recording machine, while it runs the same kernel"};
	if (verdict == NO_JIT_MAP)
		return (struct mend){
			"have the runtime write a map, as node does with --perf-basic-prof; copy it to DIR/tmp",
			"--symfs", "DIR"};
	if (findings->is_generated)
		return (struct mend){"copy the right file to its full path under DIR", "--symfs",
				     "DIR"};
	if (findings->is_kernel && verdict != STRIPPED)
		return (struct mend){"as root, copy /proc/kallsyms of the recorded boot to FILE",
				     "--kallsyms", "FILE"};
	if (verdict == STRIPPED && !findings->build_id.size)
		return (struct mend){0};
	if (verdict == STRIPPED)
		return (struct mend){
			"install its debug symbols, or put its debug file anywhere under DIR",
			"--symbols", "DIR"};
	if (findings->build_id.size)
		return (struct mend){"put the file with this build id anywhere under DIR",
				     "--symbols", "DIR"};
	return (struct mend){"copy the recorded file to its full path under DIR", "--symfs", "DIR"};
}

static void put_flag(struct text *text, const char *flag, const char *value)
{
	text_printf(text, " %s ", flag);
	text_shell_word(text, value);
}

/* For a flag that can be given only once. */
static void repeat_flag(struct text *text, const struct mend *mend, const char *flag,
			const char *value)
{
	if (value && strcmp(flag, mend->flag) != 0)
		put_flag(text, flag, value);
}

/* What the user has pointed at already must go into the mended file too. */
static void put_command(struct text *text, const struct mend *mend, const char *input,
			const struct search_options *given)
{
	text_put(text, "anyperf pack -i ");
	text_shell_word(text, strcmp(input, "-") == 0 ? "RECORDING" : input);
	text_put(text, strcmp(basename(input), "mended.data") == 0 ? " -o mended2.data"
								   : " -o mended.data");
	if (!mend->flag)
		return;
	for (size_t i = 0; i < given->symbols_count; i++)
		put_flag(text, "--symbols", given->symbols[i]);
	repeat_flag(text, mend, "--symfs", given->symfs);
	repeat_flag(text, mend, "--kallsyms", given->kallsyms);
	repeat_flag(text, mend, "--vmlinux", given->vmlinux);
	text_printf(text, " %s %s", mend->flag, mend->value);
}

static const char *keep(struct diagnoses *diagnoses, struct text *text)
{
	const char *kept = text->failed ? NULL : arena_string(&diagnoses->arena, text_bytes(text));

	text_free(text);
	return kept;
}

static struct error *diagnose(struct diagnoses *diagnoses, struct diagnosis *diagnosis,
			      const struct search_options *given)
{
	const struct findings *findings = &diagnosis->findings;
	struct text text = {0};

	if (findings->standing <= UNVERIFIED && !diagnosis->use.unnamed_samples)
		return NULL;

	const struct mend mend = choose_mend(findings);

	refusal_reason(&findings->refusal, &text);
	TRY_ALLOC(diagnosis->problem = keep(diagnoses, &text));
	diagnosis->remedy =
		mend.step ? mend.step : refusal_remedy(&findings->refusal, findings->is_kernel);
	if (!mend.step)
		return NULL;
	put_command(&text, &mend, findings->recording->path, given);
	TRY_ALLOC(diagnosis->command = keep(diagnoses, &text));
	return NULL;
}

/* The mappings that perf makes up for running processes describe a file in other terms. */
static bool is_same_file(const void *left, const void *right)
{
	const struct diagnosis *a = left, *b = right;

	return a->use.binary->path == b->use.binary->path &&
	       a->findings.recording == b->findings.recording &&
	       a->findings.standing == b->findings.standing &&
	       a->findings.refusal.verdict == b->findings.refusal.verdict &&
	       build_id_equal(&a->findings.build_id, &b->findings.build_id);
}

static bool add_once(struct diagnoses *diagnoses, struct table *by_path,
		     const struct used_binary *use)
{
	const struct diagnosis new = {*use, binary_findings(use->binary)};
	u64 hash = hash_combine((uintptr_t)use->binary->path, (uintptr_t) new.findings.recording);
	struct diagnosis *twin = table_find(by_path, hash, is_same_file, &new);

	if (!twin)
		return VECTOR_PUSH(diagnoses, new) &&
		       table_add(by_path, hash, &VECTOR_LAST(diagnoses));
	twin->use.own_samples += use->own_samples;
	/* A stack that passes through both counts twice. */
	twin->use.samples = MIN(twin->use.samples + use->samples, diagnoses->samples);
	twin->use.unnamed_samples =
		MIN(twin->use.unnamed_samples + use->unnamed_samples, twin->use.samples);
	return true;
}

struct error *diagnoses_make(const struct session *session, const struct usage *usage,
			     struct diagnoses *diagnoses)
{
	struct table by_path = {0};
	/* With room for all, the table's pointers stay good. */
	bool enough = VECTOR_RESERVE(diagnoses, usage->binaries.count);

	diagnoses->samples = usage->samples;
	VECTOR_EACH(&usage->binaries, used)
		enough = enough && add_once(diagnoses, &by_path, used);
	table_free(&by_path);
	TRY_ALLOC(enough);
	VECTOR_SORT(diagnoses, used_binary_order);
	VECTOR_EACH(diagnoses, diagnosis)
		TRY(diagnose(diagnoses, diagnosis, &session->options.search));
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

static void diagnosis_json(const struct diagnosis *diagnosis, u64 all_samples, bool with_places,
			   struct json *json)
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
	if (with_places)
		places_json(findings, json);
	json_string(json, "problem", diagnosis->problem);
	json_string(json, "remedy", diagnosis->remedy);
	json_string(json, "command", diagnosis->command);
	json_end_object(json);
}

void diagnoses_json(const struct diagnoses *diagnoses, bool with_places, struct json *json)
{
	json_unsigned(json, "samples", diagnoses->samples);
	json_begin_array(json, "binaries");
	VECTOR_EACH(diagnoses, diagnosis)
		diagnosis_json(diagnosis, diagnoses->samples, with_places, json);
	json_end_array(json);
}
