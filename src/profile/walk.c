#include "profile/walk.h"

#include "base/pipeline.h"
#include "format/stream.h"
#include "profile/field_filter.h"

/* Enough that one slow batch does not hold the others up. */
enum { SLOTS_PER_JOB = 4 };
enum { PREFETCHED_BYTES = 2560 };

struct slot {
	struct batch batch;
	struct text text;
};

struct worker {
	struct visit visit;
	struct binary_counts unnamed;
	struct endings endings;
	const struct source *dated;
	struct refs listed;
	struct table conditions;
	struct locator locator;
};

struct walker {
	struct session *session;
	struct walk walk;
	bool always_names, shifts_times;
	struct stream *stream;
	struct slot *slots;
	struct worker **workers; /* made when first needed */
};

static struct error *apply_change(void *context, size_t recording, const struct record *change,
				  u64 epoch)
{
	struct walker *walker = context;

	return machine_apply(walker->session->sources[recording].machine, change, epoch);
}

static struct error *make_batch(void *context, size_t slot, bool *made)
{
	struct walker *walker = context;
	const struct session_options *options = &walker->session->options;

	TRY(stream_next(walker->stream, &walker->slots[slot].batch, made));
	if (options->progress) {
		u64 done, total;

		stream_progress(walker->stream, &done, &total);
		options->progress(options->progress_context, done, total);
	}
	return NULL;
}

static bool count_unnamed(struct worker *worker)
{
	const struct visit *visit = &worker->visit;
	bool enough = unnamed_check(&worker->unnamed, visit->place.function);

	VECTOR_EACH(&visit->stack.frames, frame)
		enough &= unnamed_check(&worker->unnamed, frame->function);
	return enough;
}

static struct error *build_stack(const struct walk *walk, struct worker *worker, u64 epoch)
{
	struct visit *visit = &worker->visit;
	const struct record *record = &visit->record;
	struct stack_request request = {record,
					visit->thread,
					visit->thread,
					visit->source->recording->arch,
					walk->max_stack ? walk->max_stack : SIZE_MAX,
					recording_machine_is_big_endian(visit->source->recording)};
	struct thread returning;

	if (record->sample.fields & SAMPLE_CALLCHAIN && record->sample.deferred_chain.count &&
	    record->sample.deferred_order > visit->thread->until) {
		TRY(machine_thread(visit->source->machine, record->pid, record->tid,
				   (struct moment){record->sample.deferred_order, epoch},
				   &returning));
		request.returning = &returning;
	}
	return stack_build(&visit->stack, &worker->locator, &request);
}

/* Before a file is trusted, its recording must have told when it was made. */
static inline void date_source(struct worker *worker, bool is_shifted)
{
	const struct visit *visit = &worker->visit;

	if (likely(worker->dated == visit->source))
		return;
	worker->dated = visit->source;

	s64 shift = is_shifted ? visit->source->recording->time_offset : 0;

	binaries_note_time(visit->source->binaries, shifted_time(visit->record.time, -shift));
}

static struct error *place_sample(const struct walker *walker, struct worker *worker, u64 epoch)
{
	const struct filter *filter = walker->session->filter;
	const struct walk *walk = &walker->walk;
	struct visit *visit = &worker->visit;
	const struct record *record = &visit->record;
	bool with_stack = walk->stacks && event_has_stacks(record->event);

	date_source(worker, true);
	if (walker->always_names || (with_stack && walk->names == NAMES_LATER))
		visit->state = VISIT_NAMED;
	worker->locator.without_names = visit->state != VISIT_NAMED;
	visit->stack.frames.count = 0;
	visit->stack.ending = ENDS_UNTOLD;
	visit->place = locate(&worker->locator, visit->thread, record->mode, record->sample.ip);
	if (filter && !filter_passes_function(filter, visit->place.function)) {
		visit->state = VISIT_EXCLUDED;
		return NULL;
	}
	if (worker->locator.with_lines)
		locate_source(&worker->locator, &visit->place, 0);
	if (with_stack) {
		TRY(build_stack(walk, worker, epoch));
		worker->endings.stacks[visit->stack.ending]++;
	}
	if (walk->names != NAMES_LATER && walk->names != NAMES_UNCOUNTED)
		binary_counts_begin(&worker->unnamed, 1);
	TRY_ALLOC(walk->names != NAMES_NOW || count_unnamed(worker));
	return NULL;
}

struct task {
	s32 pid, tid;
};

/* Whom a record is about, which need not be who wrote it. */
static struct task subject_of(const struct record *record)
{
	if (likely(record->kind == RECORD_SAMPLE))
		return (struct task){record->pid, record->tid};
	if (record->kind == RECORD_COMM)
		return (struct task){record->comm.pid, record->comm.tid};
	if (record->kind == RECORD_MMAP)
		return (struct task){record->mmap.pid, record->mmap.tid};
	if (record->kind == RECORD_FORK || record->kind == RECORD_EXIT)
		return (struct task){record->task.pid, record->task.tid};
	return (struct task){record->pid, record->tid};
}

static struct error *visit_ref(const struct walker *walker, size_t worker_index, struct slot *slot,
			       const struct ref *ref)
{
	struct worker *worker = walker->workers[worker_index];
	const struct filter *filter = walker->session->filter;
	const struct walk *walk = &walker->walk;
	struct visit *visit = &worker->visit;
	struct record *record = &visit->record;

	if (!ref_decode(ref, record) || !(walk->kinds & BIT(record->kind)))
		return NULL;
	visit->source = &walker->session->sources[ref_recording(ref)];
	if (unlikely(walker->shifts_times) && record->time)
		record->time = shifted_time(record->time, visit->source->recording->time_offset);
	if (filter && !filter_in_scope(filter, visit->source->index, record))
		return NULL;

	struct task task = subject_of(record);

	TRY(locate_thread(&worker->locator, visit->source->machine, task.pid, task.tid,
			  (struct moment){record->order, slot->batch.epoch}, &visit->thread));
	if (walker->session->field_filter && record->kind == RECORD_SAMPLE) {
		bool passes;

		TRY(field_filter_test(walker->session->field_filter, &worker->conditions, visit,
				      &passes));
		if (!passes)
			return NULL;
	}
	visit->state = VISIT_UNNAMED;
	if (filter && !filter_passes_thread(filter, task.pid, task.tid, visit->thread->comm))
		visit->state = VISIT_EXCLUDED;
	else if (record->kind == RECORD_SAMPLE)
		TRY(place_sample(walker, worker, slot->batch.epoch));
	if (visit->state == VISIT_EXCLUDED && !walk->with_excluded)
		return NULL;
	visit->unnamed_in_fields = NULL;
	TRY(walk->visit(walk->context, worker_index, visit, &slot->text));
	if (unlikely(visit->unnamed_in_fields) && walk->names != NAMES_LATER)
		TRY_ALLOC(binary_counts_add(&worker->unnamed, visit->unnamed_in_fields));
	return NULL;
}

/* A stack copy is too long for the processor to foresee, and has its length at its end. */
static void prefetch_like(const struct record *last, const struct ref *next)
{
	if (last->kind != RECORD_SAMPLE || !(last->sample.fields & SAMPLE_STACK_USER))
		return;
	for (size_t at = 0; at < MIN(last->sample.user_stack.size, PREFETCHED_BYTES); at += 64)
		__builtin_prefetch(next->bytes + at, 0, 2);
	__builtin_prefetch(next->bytes + last->body.size, 0, 2);
}

static struct error *visit_batch(const struct walker *walker, size_t worker, struct slot *slot)
{
	const struct refs *refs = batch_refs(&slot->batch, &walker->workers[worker]->listed);

	TRY_ALLOC(refs);
	VECTOR_EACH(refs, ref) {
		if (walker->walk.stacks && ref != &VECTOR_LAST(refs))
			prefetch_like(&walker->workers[worker]->visit.record, ref + 1);
		TRY(visit_ref(walker, worker, slot, ref));
	}
	return NULL;
}

static struct error *add_worker(struct walker *walker, size_t index)
{
	struct worker *worker = calloc(1, sizeof(*worker));

	TRY_ALLOC(worker);
	worker->visit.locator = &worker->locator;
	worker->locator.with_inlines = !walker->session->options.without_inlines;
	worker->locator.with_lines = walker->walk.lines;
	walker->workers[index] = worker;
	return NULL;
}

static struct error *work_on_batch(void *context, size_t slot_index, size_t worker)
{
	struct walker *walker = context;
	/* Neighbouring slots share cache lines, and the text's length changes all the time. */
	struct slot slot = walker->slots[slot_index];
	struct error *error = walker->workers[worker] ? NULL : add_worker(walker, worker);

	if (!error)
		error = visit_batch(walker, worker, &slot);
	walker->slots[slot_index] = slot;
	return error;
}

static struct error *deliver_text(void *context, size_t slot)
{
	struct walker *walker = context;
	const struct walk *walk = &walker->walk;
	struct text *text = &walker->slots[slot].text;

	if (walk->gathered && text->length) {
		text_add(walk->gathered, text->data, text->length);
		text->length = 0;
	}
	TRY_ALLOC(!text->failed && !(walk->gathered && walk->gathered->failed));
	return walk->output ? output_write(walk->output, text) : NULL;
}

static void prefetch_names(void *context)
{
	const struct walker *walker = context;

	if (walker->walk.names != NAMES_NEVER)
		binaries_prefetch(walker->session->sources[0].binaries);
}

/* Builds the stack of a sample in user code only to load and remember what that takes. */
static struct error *rehearse(const struct walker *walker, struct worker *worker,
			      const struct ref *ref, u64 epoch)
{
	struct visit *visit = &worker->visit;
	const struct record *record = &visit->record;

	/* Not ref_decode(), which would count a malformed record twice. */
	if (!ref->extent->reader->ops->decode(ref, &visit->record) || record->mode != MODE_USER ||
	    !event_has_stacks(record->event))
		return NULL;
	visit->source = &walker->session->sources[ref_recording(ref)];
	date_source(worker, false);
	TRY(locate_thread(&worker->locator, visit->source->machine, record->pid, record->tid,
			  (struct moment){record->order, epoch}, &visit->thread));
	return build_stack(&walker->walk, worker, epoch);
}

/* While the kernel lists its symbols, for which the first stack in it would only wait. */
static struct error *pass_time(void *context, size_t index, bool *more)
{
	struct walker *walker = context;
	const struct session *session = walker->session;
	u64 epoch;

	TRY(stream_read_ahead(walker->stream, more));
	/* No file may be loaded for samples that a filter leaves out. */
	if (*more || session->filter || session->field_filter || walker->walk.names == NAMES_NEVER)
		return NULL;
	if (!walker->workers[index])
		TRY(add_worker(walker, index));

	struct worker *worker = walker->workers[index];

	TRY(stream_preview(walker->stream, &worker->listed, &epoch, more));
	VECTOR_EACH(&worker->listed, ref)
		TRY(rehearse(walker, worker, ref, epoch));
	return NULL;
}

static struct error *retire_worker(struct session *session, struct worker *worker)
{
	bool enough = !worker || binary_counts_merge(&session->unnamed, &worker->unnamed);

	if (worker) {
		endings_merge(&session->endings, &worker->endings);
		binary_counts_free(&worker->unnamed);
		stack_free(&worker->visit.stack);
		VECTOR_FREE(&worker->listed);
		table_free(&worker->conditions);
	}
	free(worker);
	TRY_ALLOC(enough);
	return NULL;
}

static struct error *run_pipeline(struct walker *walker, size_t slot_count)
{
	struct session *session = walker->session;
	bool ordered = stream_is_ordered(walker->stream);
	struct error *error = pipeline_run(
		&(struct pipeline){session->options.jobs, slot_count, walker, make_batch,
				   work_on_batch, ordered ? deliver_text : NULL, prefetch_names,
				   walker->walk.stacks ? pass_time : NULL});

	for (size_t i = 0; i < slot_count; i++) {
		batch_free(walker->stream, &walker->slots[i].batch);
		text_free(&walker->slots[i].text);
	}
	for (size_t i = 0; i < session->options.jobs; i++)
		error = error_first(error, retire_worker(session, walker->workers[i]));
	if (!error && session->field_filter)
		error = field_filter_check(session->field_filter, session);
	return error ? error : binary_store_check(session->store);
}

static bool may_have_stacks(const struct session *session)
{
	for (size_t i = 0; i < session->source_count; i++)
		VECTOR_EACH(&session->recordings[i]->events, event)
			if (event_has_stacks(*event))
				return true;
	return !session_knows_all_events(session);
}

struct error *session_walk(struct session *session, const struct walk *walk)
{
	size_t slot_count = (size_t)SLOTS_PER_JOB * session->options.jobs;
	struct walker walker = {
		.session = session,
		.walk = *walk,
		.always_names = walk->names >= NAMES_UNCOUNTED || walk->lines ||
				(session->filter && filter_needs_names(session->filter)),
		.shifts_times = session->options.time_offset_count,
		.slots = calloc(slot_count, sizeof(struct slot)),
		.workers = calloc(session->options.jobs, sizeof(struct worker *)),
	};
	struct stream_options options = {session->recordings, session->source_count,
					 walk->kinds,	      walk->output || walk->gathered,
					 apply_change,	      &walker};
	struct error *error = walker.slots && walker.workers
				      ? stream_create(&options, &walker.stream)
				      : error_no_memory();

	walker.walk.stacks &= may_have_stacks(session);
	if (!error)
		error = run_pipeline(&walker, slot_count);
	stream_destroy(walker.stream);
	free(walker.slots);
	free((void *)walker.workers);
	return error;
}
