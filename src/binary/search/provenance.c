#include "binary/search/provenance.h"

#include <sys/sysmacros.h>

#include "format/reader.h"

/* Where the recording was made. */

static bool agrees(const char *recorded, const char *ours)
{
	return !recorded || strcmp(recorded, ours) == 0;
}

bool is_same_inode(const struct identity *mapped, const struct candidate *candidate)
{
	/* A new file may get the number of one just removed, but not its generation. */
	if (mapped->file.generation && candidate->generation &&
	    (u32)mapped->file.generation != candidate->generation)
		return false;
	return mapped->file.inode == candidate->status.st_ino &&
	       (candidate->device_varies ||
		makedev(mapped->file.major, mapped->file.minor) == candidate->status.st_dev);
}

enum layout compare_layout(const struct kernel_mapping *mapping, const struct kallsyms *kallsyms,
			   u64 *shift)
{
	if (!mapping->reference_address || !kallsyms || !kallsyms->core.count)
		return LAYOUT_UNKNOWN;

	u64 reference = kallsyms_landmark(kallsyms, mapping->reference);
	u64 etext = kallsyms->landmarks[LANDMARK_ETEXT];

	*shift = reference - mapping->reference_address;
	if (!reference || *shift % SMALLEST_PAGE)
		return LAYOUT_DIFFERS;
	if (!etext || mapping->end <= mapping->reference_address)
		return LAYOUT_FITS;

	u64 end = add_saturating(reference, mapping->end - mapping->reference_address);

	if (end == etext || end == kallsyms->landmarks[LANDMARK_EDATA])
		return LAYOUT_EQUAL;
	return end > MAX(etext, VECTOR_LAST(&kallsyms->core).start) ? LAYOUT_FITS : LAYOUT_DIFFERS;
}

/* Here a kernel that has moved differs too. */
static enum layout compare_running_layout(const struct search *search)
{
	u64 shift = 0;

	if (!search->kernel.reference_address)
		return LAYOUT_UNKNOWN;

	const struct kallsyms *running = files_kallsyms(&search->store->files, RUNNING_KALLSYMS);
	enum layout layout = compare_layout(&search->kernel, running, &shift);

	return shift ? LAYOUT_DIFFERS : layout;
}

bool has_a_recorded_inode(const struct search *search)
{
	for (size_t i = 0; i < search->witness_count; i++) {
		const struct identity *mapped = search->binaries->witnesses[i];
		struct candidate candidate;

		if (files_open_image(&search->store->files, mapped->path->raw, &candidate) &&
		    is_same_inode(mapped, &candidate))
			return true;
	}
	return false;
}

bool rules_out_this_machine(const struct search *search)
{
	const struct recording *recording = search->recording;
	const struct utsname *ours = &search->store->machine.names;

	if (search->binary->mode == MODE_GUEST_USER)
		return true;
	if (recording->arch && !agrees(recording->host.machine, ours->machine) &&
	    recording->arch != arch_by_uname(ours->machine))
		return true;
	if (recording->host.name)
		return !agrees(recording->host.name, ours->nodename);
	return compare_running_layout(search) == LAYOUT_DIFFERS;
}

/*
 * If the host's name is lost, the kernel's address stands for it. Without KASLR many machines
 * share that, so an inode or the kernel's exact size must bear it out.
 */
bool is_same_machine(const struct search *search)
{
	return !rules_out_this_machine(search) &&
	       (search->recording->host.name || compare_running_layout(search) == LAYOUT_EQUAL ||
		has_a_recorded_inode(search));
}

/* When it was made. */

/* Sample times count from boot, which tells a live stream from a replay, but only in that boot. */
u64 time_in_this_boot(const struct search *search, u64 sample_time)
{
	const struct this_machine *machine = &search->store->machine;

	if (compare_running_layout(search) == LAYOUT_DIFFERS)
		return 0;
	return MIN(machine->now, add_saturating(machine->clock_origin, sample_time));
}

static struct period period_of_file(const struct search *search, u64 first, u64 last)
{
	u64 end = nanoseconds_of(search->recording->status.st_mtim);
	struct period period = {end - MIN(end, last - first), end};

	if (recording_is_copy(search->recording, last - first)) {
		u64 start = MAX(time_in_this_boot(search, first), search->store->machine.boot_time);

		period.doubt = period.start - MIN(period.start, start);
	}
	return period;
}

static struct period estimate_period(const struct search *search)
{
	const struct recording *recording = search->recording;
	const struct clock_reference *clock = &recording->clock;
	bool is_stored = S_ISREG(recording->status.st_mode);
	u64 first, last, end = is_stored ? nanoseconds_of(recording->status.st_mtim) : UINT64_MAX;
	struct error *error = recording_time_span(recording, &first, &last);

	store_note_memory(search->store, !error);
	error_free(error);
	if (!last) {
		if (clock->wall_time || is_stored)
			return (struct period){clock->wall_time ? clock->wall_time : end, end};
		return (struct period){time_in_this_boot(search, search->first_time), end};
	}
	if (clock->wall_time) {
		u64 elapsed = last - MIN(last, clock->sample_time);

		return (struct period){clock->wall_time, add_saturating(clock->wall_time, elapsed)};
	}
	if (is_stored)
		return period_of_file(search, first, last);
	return (struct period){time_in_this_boot(search, first), time_in_this_boot(search, last)};
}

struct period recording_period(const struct search *search)
{
	struct binaries *binaries = search->binaries;

	if (once_begin(&binaries->period_estimated, &binaries->lazy_lock)) {
		binaries->period = estimate_period(search);
		once_end(&binaries->period_estimated, &binaries->lazy_lock);
	}
	return binaries->period;
}

bool is_same_boot(const struct search *search)
{
	return is_same_machine(search) &&
	       recording_period(search).start >= search->store->machine.boot_time;
}

bool is_same_kernel(const struct search *search)
{
	const struct this_machine *machine = &search->store->machine;
	const char *release = search->recording->host.release;

	if (search->kernel_build_id.size && machine->kernel_build_id.size)
		return build_id_equal(&search->kernel_build_id, &machine->kernel_build_id);
	if (release)
		return agrees(release, machine->names.release) && is_same_machine(search);
	return is_same_machine(search) &&
	       (compare_running_layout(search) == LAYOUT_EQUAL || is_same_boot(search));
}
