#include "record/recorder.h"

#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "record/baggage.h"
#include "record/existing.h"
#include "record/intake.h"
#include "record/sampling.h"

#define NS_PER_MS UINT64_C(1000000)
/* At most this much is lost if the recorder is killed. */
#define FLUSH_INTERVAL (400 * NS_PER_MS)
/* A program that starts maps many files, which need not wake us one by one. */
#define TRACKER_REST (2 * NS_PER_MS)

/* The first is what the kernel grants anyone. Stack copies and tracepoints would fill it in 3 ms.
 */
#define USUAL_RING KIB(512)
#define LARGE_RING MIB(4)
#define ALL_LARGE_RINGS MIB(256)
#define TRACKER_RING KIB(256)

struct recorder {
	const struct record_options *options;
	struct notes *notes;
	struct this_machine machine;
	const struct arch *arch;
	struct target target;
	struct counters events, tracker;
	struct event_choice tracker_choice;
	struct rings event_rings, tracker_rings;
	struct description description;
	struct sink sink;
	struct mapped mapped;
	struct intake intake;
	bool sees_kernel, has_kernel_addresses;
};

/* A process may map its files on another processor than those that are sampled. */
static struct error *open_tracker(struct recorder *recorder)
{
	struct event_choices choices = {.items = &recorder->tracker_choice, .count = 1};
	struct target everywhere = recorder->target;

	everywhere.cpus = everywhere.online;
	recorder->tracker_choice = sampling_tracker(
		&recorder->events.items[0].attr, recorder->options, recorder->mapped.holds_files);
	recorder->tracker =
		(struct counters){.per_cpu = true, .no_inherit = recorder->events.no_inherit};
	return counters_open(&recorder->tracker, &choices, &everywhere, recorder->notes);
}

static struct error *open_events(struct recorder *recorder, struct event_choices *choices)
{
	const struct record_options *options = recorder->options;
	struct counters *events = &recorder->events;
	size_t count = 0;

	TRY(sampling_configure(choices, options, recorder->arch, recorder->target.kind,
			       recorder->notes));
	*events = (struct counters){
		.per_cpu = true,
		.no_inherit = options->no_inherit || options->target.tids,
		.replaces_cycles = true,
	};
	TRY(counters_open(events, choices, &recorder->target, recorder->notes));
	VECTOR_EACH(events, event) {
		count += event->counters.count;
		recorder->sees_kernel |= !attr_has(&event->attr, ATTR_EXCLUDE_KERNEL);
	}
	if (!count)
		return error_new(ERROR_USAGE, "no event counts on the chosen processors");
	if (options->has_clock && !attr_has(&events->items[0].attr, ATTR_USE_CLOCKID))
		return error_new(ERROR_FAILED, "-k: the kernel cannot use that clock for %s",
				 events->items[0].name);
	return open_tracker(recorder);
}

static size_t default_ring_size(const struct recorder *recorder)
{
	size_t size = USUAL_RING;

	VECTOR_EACH(&recorder->events, event)
		if (event->attr.sample_type & (SAMPLE_STACK_USER | SAMPLE_RAW))
			size = LARGE_RING;
	while (size > USUAL_RING && size > ALL_LARGE_RINGS / recorder->target.cpus.count)
		size /= 2;
	return size;
}

/* Takes smaller rings if it must, unless the user chose their size. */
static struct error *map_rings(struct recorder *recorder)
{
	size_t chosen = recorder->options->ring_size, page = (size_t)getpagesize();

	for (size_t size = chosen ?: default_ring_size(recorder);; size /= 2) {
		if (rings_map(&recorder->event_rings, &recorder->events, size) &&
		    rings_map(&recorder->tracker_rings, &recorder->tracker,
			      MAX(page, MIN(size / 2, TRACKER_RING))))
			break;
		if (chosen || size <= page || (errno != EPERM && errno != ENOMEM))
			return error_from_errno(
				"cannot have buffers of %zu KiB; lower -m, or raise "
				"kernel.perf_event_mlock_kb or `ulimit -l`",
				size / KIB(1));
		rings_free(&recorder->event_rings);
		rings_free(&recorder->tracker_rings);
	}
	TRY(rings_connect(&recorder->event_rings));
	return rings_connect(&recorder->tracker_rings);
}

static struct existing existing_of(struct recorder *recorder)
{
	return (struct existing){&recorder->sink, &recorder->tracker.items[0].attr};
}

static struct error *seal_description(struct recorder *recorder)
{
	const struct sink *sink = &recorder->sink;

	/* perf's buffer holds this much, and the start of a record that the piece before it cut. */
	if (sink->compressor)
		describe_compression(&recorder->description, recorder->options->compression,
				     sink->stored_bytes ? sink->record_bytes / sink->stored_bytes
							: 0,
				     COMPRESSED_PIECE + KIB(68));
	return description_seal(&recorder->description);
}

static struct error *begin_output(struct recorder *recorder)
{
	struct description *description = &recorder->description;

	TRY(describe_events(description, &recorder->events, recorder->tracker.items));
	TRY(describe_machine(description, &recorder->machine));
	describe_build_id(description, KERNEL_NAME, &recorder->machine.kernel_build_id,
			  MODE_KERNEL);
	if (recorder->sees_kernel)
		TRY(existing_kernel(existing_of(recorder), description,
				    &recorder->has_kernel_addresses));
	TRY(seal_description(recorder));
	recorder->intake =
		(struct intake){&recorder->sink, &recorder->mapped, &recorder->events.items[0].attr,
				description->clock_origin};
	return sink_begin(&recorder->sink, description->events, description->features);
}

/* Tracking begins first, so that no mapping falls between /proc and the kernel's records. */
static struct error *start(struct recorder *recorder)
{
	TRY(counters_enable(&recorder->tracker));
	TRY(existing_tasks(existing_of(recorder), &recorder->target, &recorder->mapped));
	TRY(sink_end_round(&recorder->sink));
	TRY(counters_enable(&recorder->events));
	TRY(target_start(&recorder->target));
	return sink_publish(&recorder->sink);
}

static struct error *take_round(struct recorder *recorder)
{
	u64 before = recorder->intake.records;

	TRY(intake_drain(&recorder->intake, &recorder->tracker_rings));
	TRY(intake_drain(&recorder->intake, &recorder->event_rings));
	return recorder->intake.records > before ? sink_end_round(&recorder->sink) : NULL;
}

static void watch(struct pollfd *watched, const struct rings *rings, bool is_resting)
{
	for (size_t i = 0; i < rings->count; i++)
		watched[i] =
			(struct pollfd){is_resting ? -1 : ring_signal(&rings->items[i]), POLLIN};
}

/* What poll() found on any of the rings. */
static int findings(const struct pollfd *watched, struct rings *rings)
{
	int found = 0;

	for (size_t i = 0; i < rings->count; i++) {
		found |= watched[i].revents;
		rings->items[i].ended += (watched[i].revents & (POLLHUP | POLLERR)) != 0;
	}
	return found;
}

/* `watched` has room for the signals and all rings. */
static struct error *follow(struct recorder *recorder, struct pollfd *watched, size_t count)
{
	struct pollfd *events = watched + 1, *tracker = events + recorder->event_rings.count;
	u64 now = monotonic_time(), rest_end = 0, next_look = now + FLUSH_INTERVAL;
	u64 end = add_saturating(now, recorder->options->duration ?: UINT64_MAX);

	for (;;) {
		bool is_resting = now < rest_end;
		u64 wake = MIN(is_resting ? rest_end : now + FLUSH_INTERVAL, end);

		watched[0] = (struct pollfd){recorder->target.signals, POLLIN};
		watch(events, &recorder->event_rings, false);
		watch(tracker, &recorder->tracker_rings, is_resting);
		if (poll(watched, count, (int)((wake - now + NS_PER_MS - 1) / NS_PER_MS)) < 0 &&
		    errno != EINTR)
			return error_from_errno("cannot wait for samples");
		now = monotonic_time();

		int on_tracker = findings(tracker, &recorder->tracker_rings);
		bool has_ended = (findings(events, &recorder->event_rings) | on_tracker) & POLLHUP;

		if (on_tracker & POLLIN)
			rest_end = now + TRACKER_REST;
		if (now >= end)
			return NULL;
		if (watched[0].revents || has_ended || now >= next_look) {
			if (target_wait(&recorder->target, 0))
				return NULL;
			next_look = now + FLUSH_INTERVAL;
		}
		TRY(take_round(recorder));
	}
}

static struct error *record(struct recorder *recorder)
{
	size_t count = 1 + recorder->event_rings.count + recorder->tracker_rings.count;
	struct pollfd *watched = calloc(count, sizeof(*watched));

	TRY_ALLOC(watched);

	struct error *error = follow(recorder, watched, count);

	free(watched);
	counters_disable(&recorder->events);
	counters_disable(&recorder->tracker);
	TRY(error);
	TRY(take_round(recorder));
	intake_count_losses(&recorder->intake, &recorder->events);
	return sink_end_round(&recorder->sink);
}

static void describe_used_files(struct recorder *recorder)
{
	bool has_one_vdso = !recorder->arch || recorder->arch->word_size == 4;

	mapped_mark_used(&recorder->mapped);
	VECTOR_EACH(&recorder->mapped.files, each) {
		const struct mapped_file *file = *each;

		if (file->is_used)
			describe_build_id(&recorder->description,
					  file->is_vdso && has_one_vdso ? "[vdso]"
									: file->entry.path,
					  &file->entry.id, MODE_USER);
	}
}

static struct error *finish(struct recorder *recorder, struct record_result *result)
{
	const struct intake *intake = &recorder->intake;
	struct description *description = &recorder->description;
	/* Tracepoints print the kernel's pointers as symbols. */
	bool needs_kernel = intake->saw_kernel || description->features[FEATURE_TRACING_DATA].size;

	if (intake->saw_kernel && recorder->sees_kernel && !recorder->has_kernel_addresses)
		notes_add(recorder->notes,
			  "the kernel hides its addresses, so its samples will have "
			  "no names: run as root, or `sysctl kernel.kptr_restrict=0`");
	if (!intake->samples && intake->first->type == EVENT_HARDWARE)
		notes_add(recorder->notes,
			  "an emulated PMU may never sample; if so, use -e cpu-clock");
	if (recorder->sink.is_pipe)
		return NULL;
	describe_used_files(recorder);
	if (intake->samples)
		describe_times(description, intake->first_time, intake->last_time);
	TRY(seal_description(recorder));
	TRY(sink_finish(&recorder->sink, description->features));
	if (!recorder->mapped.holds_files)
		return NULL;
	return baggage_pack(&recorder->sink, &recorder->mapped,
			    needs_kernel && recorder->has_kernel_addresses, recorder->notes,
			    &result->packed_files);
}

static struct error *run(struct recorder *recorder, struct event_choices *choices,
			 struct record_result *result)
{
	this_machine_describe(&recorder->machine);
	recorder->arch = arch_by_uname(recorder->machine.names.machine);
	recorder->mapped.holds_files = !recorder->options->no_pack && !recorder->sink.is_pipe;
	recorder->mapped.boot_time = recorder->machine.boot_time;
	allow_all_descriptors(); /* only now: the command must not inherit that */
	TRY(open_events(recorder, choices));
	TRY(map_rings(recorder));
	TRY(begin_output(recorder));
	TRY(start(recorder));

	struct error *error = record(recorder);

	if (error && !recorder->sink.is_pipe)
		notes_add(recorder->notes, "the recording stopped early; what it has can be read");
	TRY(error);
	if (recorder->sink.is_pipe && !recorder->options->no_pack)
		notes_add(recorder->notes,
			  "a pipe is not packed; `anyperf pack` can do that later");
	return finish(recorder, result);
}

static void release(struct recorder *recorder)
{
	rings_free(&recorder->event_rings);
	rings_free(&recorder->tracker_rings);
	counters_close(&recorder->events);
	counters_close(&recorder->tracker);
	description_free(&recorder->description);
	intake_free(&recorder->intake);
	mapped_free(&recorder->mapped);
}

struct error *recorder_run(const struct record_options *options, struct event_choices *choices,
			   struct notes *notes, struct record_result *result)
{
	struct recorder recorder = {options, notes};
	/* Opening a FIFO waits for its reader, so it comes while Ctrl-C still ends us. */
	struct error *error = sink_open(&recorder.sink, options->output, options->compression);

	*result = (struct record_result){0};
	if (!error)
		error = target_open(&recorder.target, &options->target);
	if (error)
		return error_first(error, sink_close(&recorder.sink));
	error = run(&recorder, choices, result);
	result->samples = recorder.intake.samples;
	result->lost = recorder.intake.lost;
	result->overflowed = recorder.intake.overflowed;
	result->size = recorder.sink.size;
	error = error_first(error, sink_close(&recorder.sink));
	release(&recorder);
	result->status = target_close(&recorder.target);
	return error;
}
