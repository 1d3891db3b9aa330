#include "files/convert.h"

#include "base/pool.h"
#include "base/put.h"
#include "format/describe/features.h"
#include "format/perf/rewrite.h"
#include "profile/walk.h"

struct room {
	PER_JOB struct text chain;
};

struct converter {
	struct session *session;
	struct rewriting rewriting;
	struct room *rooms; /* one for each worker */
};

static void add_word(struct text *chain, u64 word)
{
	put_sized(chain, word, 8, HOST_BIG_ENDIAN);
}

/* Adds what comes before the user's part of the sample's chain. Returns the number of frames. */
static size_t add_kernel_part(struct text *chain, const struct record *record)
{
	const struct words *recorded = &record->sample.chain;
	size_t frames = 0;

	if (!(record->sample.fields & SAMPLE_CALLCHAIN)) {
		if (record->mode == MODE_USER)
			return 0;
		add_word(chain, CONTEXT_KERNEL);
		add_word(chain, record->sample.ip);
		return 1;
	}
	for (size_t i = 0; i < recorded->count; i++) {
		u64 word = words_at(recorded, i);

		if (word == CONTEXT_USER || word == CONTEXT_USER_DEFERRED ||
		    (!i && word < CONTEXT_LOWEST && record->mode == MODE_USER))
			break;
		add_word(chain, word);
		frames += word < CONTEXT_LOWEST;
	}
	return frames;
}

static void make_unwound_chain(struct text *chain, const struct visit *visit)
{
	size_t first = add_kernel_part(chain, &visit->record);

	if (first < visit->stack.frames.count)
		add_word(chain, CONTEXT_USER);
	for (size_t i = first; i < visit->stack.frames.count; i++)
		add_word(chain, visit->stack.frames.items[i].address);
}

static void make_joined_chain(struct text *chain, const struct record *record)
{
	const struct words *deferred = &record->sample.deferred_chain;

	add_kernel_part(chain, record);
	if (deferred->count)
		add_word(chain, CONTEXT_USER);
	for (size_t i = 0; i < deferred->count; i++)
		add_word(chain, words_at(deferred, i));
}

static size_t count_frames(const struct words *chain)
{
	size_t frames = 0;

	for (size_t i = 0; i < chain->count; i++)
		frames += words_at(chain, i) < CONTEXT_LOWEST;
	return frames;
}

/* Without a stack copy, the link register may still have given a leaf's caller. */
static bool has_frames_from_user_state(const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;

	return sample->fields & SAMPLE_STACK_USER ||
	       (sample->fields & SAMPLE_REGS_USER && sample->fields & SAMPLE_CALLCHAIN &&
		visit->stack.frames.count > count_frames(&sample->chain));
}

static bool is_deferred(const struct sample *sample)
{
	return sample->fields & SAMPLE_CALLCHAIN && chain_is_deferred(&sample->chain);
}

static struct error *convert_record(void *context, size_t worker, const struct visit *visit,
				    struct text *out)
{
	const struct converter *converter = context;
	const struct record *record = &visit->record;
	struct text *chain = &converter->rooms[worker].chain;
	bool is_sample = record->kind == RECORD_SAMPLE;
	bool unwound =
		is_sample && converter->rewriting.unwound && has_frames_from_user_state(visit);
	bool joined = is_sample && is_deferred(&record->sample);

	chain->length = 0;
	if (unwound)
		make_unwound_chain(chain, visit);
	else if (joined)
		make_joined_chain(chain, record);
	TRY_ALLOC(!chain->failed);

	struct words words = {(const u8 *)chain->data, chain->length / 8, HOST_BIG_ENDIAN};

	rewrite_record(&converter->rewriting, record, unwound || joined ? &words : NULL, out);
	return NULL;
}

/* In time order, for samples that depend on other records. */
static struct error *walk_records(void *context, struct output *output)
{
	struct converter *converter = context;
	struct session *session = converter->session;
	const struct walk walk = {
		.kinds = ALL_RECORD_KINDS,
		.names = session->options.strict ? NAMES_NOW : NAMES_NEVER,
		.stacks = converter->rewriting.unwound,
		.visit = convert_record,
		.context = converter,
		.output = output,
	};

	converter->rooms = pool_alloc_per_job(session->options.jobs, sizeof(*converter->rooms));
	TRY_ALLOC(converter->rooms);
	rewrite_prepare_stream(converter->rewriting.recording);

	struct error *error = session_walk(session, &walk);

	for (size_t i = 0; i < session->options.jobs; i++)
		text_free(&converter->rooms[i].chain);
	free(converter->rooms);
	return error;
}

static void note_omissions(const struct rewriting *rewriting, struct notes *notes)
{
	const struct recording *recording = rewriting->recording;
	const char *label = recording_label(recording);
	u64 records = 0;

	for (u32 type = 0; type < COUNTED_RECORD_TYPES; type++)
		if (rewrite_is_too_new_record(type) && type != PERF_CALLCHAIN_DEFERRED)
			records += recording->totals.by_type[type];
	if (records)
		notes_add(notes, "%s: left out %" PRIu64 " record%s that perf 6.1 does not know",
			  label, records, plural(records));
	if (recording->archive)
		notes_add(notes,
			  "%s: left out its packed files; 'anyperf unpack' writes them as a tree",
			  label);
	if (recording->features[FEATURE_SIMPLEPERF_FILE].size ||
	    recording->features[FEATURE_SIMPLEPERF_FILE2].size ||
	    (recording->embedded_kallsyms.size &&
	     recording->totals.by_type[COUNTED_RECORD_TYPES - 1]))
		notes_add(
			notes,
			"%s: left out simpleperf's symbols; the result needs --symfs or --kallsyms "
			"for names",
			label);
	VECTOR_EACH(&recording->events, event)
		if (rewrite_attr(rewriting, *event).type != (*event)->attr.type)
			notes_add(notes,
				  "%s: tracepoint %" PRIu64 " has no format, without which perf "
				  "refuses it; wrote it as a raw event",
				  label, (*event)->attr.config);
}

struct error *convert(struct session *session, bool unwind, int fd, struct notes *notes)
{
	struct recording *recording = session->recordings[0];
	struct converter converter = {session, {recording, HOST_BIG_ENDIAN, true, unwind}};
	bool walks = unwind || session->options.strict || rewrite_needs_stream(recording);

	TRY(rewrite_file(&converter.rewriting, fd, walks ? walk_records : NULL, &converter));
	TRY(session_check_strict(session));
	note_omissions(&converter.rewriting, notes);
	return rewrite_keep_date(recording, fd);
}
