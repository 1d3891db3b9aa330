#include "binary/search/trust.h"

#include "binary/search/places.h"
#include "binary/search/provenance.h"
#include "format/reader.h"

/* The start of a recording is estimated, and a map may be dumped by hand when it is over. */
#define JIT_MAP_EARLY (10 * NS_PER_SECOND)
#define JIT_MAP_LATE (300 * NS_PER_SECOND)

bool trust_may_be_this_machine(const struct search *search)
{
	return !rules_out_this_machine(search);
}

/* ELF files. */

static bool could_have_run(const struct search *search, const struct elf_file *file)
{
	const struct arch *arch = search->recording->arch;

	if (file->big_endian != recording_machine_is_big_endian(search->recording))
		return false;
	/* x32 and n32 programs have their kernel's machine, with another word size. */
	return !arch || file->header.e_machine == arch->elf_machine ||
	       (search->binary->mode != MODE_KERNEL && arch->compat && file->arch == arch->compat);
}

/* perf's cache takes a hard link to a file, and that sets its ctime though nothing is written. */
static bool was_last_touched_by_perf(struct search *search, const struct candidate *candidate)
{
	const struct build_id *id = &candidate->image->file->build_id;
	const struct files *files = &search->store->files;
	u64 changed = nanoseconds_of(candidate->status.st_ctim);
	struct text path = {0};
	struct stat link, folder;
	bool linked = false;

	for (unsigned i = 0; !linked && files_place_by_build_id(files, i, id, "elf", &path); i++) {
		if (stat(text_string(&path), &link) < 0 || !file_is_same(&link, &candidate->status))
			continue;
		path.length -= strlen("elf");
		linked = stat(text_string(&path), &folder) == 0 &&
			 changed <= nanoseconds_of(folder.st_mtim) + FILE_TIME_GRAIN;
	}
	store_note_memory(search->store, !path.failed);
	text_free(&path);
	return linked;
}

/* The ctime counts too, since a copy can bring its old mtime along. */
static bool is_unchanged_since(struct search *search, const struct candidate *candidate, u64 start)
{
	return nanoseconds_of(candidate->status.st_ctim) <= start ||
	       (nanoseconds_of(candidate->status.st_mtim) <= start &&
		was_last_touched_by_perf(search, candidate));
}

/* It takes a pass to find the duration of a compressed recording. Most files are plainly older. */
static u64 surely_before_start(const struct search *search)
{
	const struct recording *recording = search->recording;
	u64 born = recording->reader->input.birth_time;

	if (recording->last_sample_time || !search->first_time ||
	    born > nanoseconds_of(recording->status.st_mtim))
		return 0;

	u64 first = time_in_this_boot(search, search->first_time);

	return MIN(born, first);
}

/* When the file was first mapped; 0 if that was before the recording. */
static u64 time_of_mapping(const struct search *search)
{
	const struct clock_reference *clock = &search->recording->clock;
	u64 time = search->mappers.first_time;

	if (!time)
		return 0;
	return clock->wall_time
		       ? add_saturating(clock->wall_time, time - MIN(time, clock->sample_time))
		       : time_in_this_boot(search, time);
}

static bool is_unchanged(struct search *search, const struct candidate *candidate)
{
	if (is_unchanged_since(search, candidate, surely_before_start(search)))
		return true;

	struct period period = recording_period(search);
	u64 start = period.start - period.doubt;

	/* Deleting a file sets its ctime, and a memfd is written just before it is mapped. */
	if (!candidate->status.st_nlink)
		return nanoseconds_of(candidate->status.st_mtim) <=
		       MAX(start, MIN(time_of_mapping(search), period.end));
	return is_unchanged_since(search, candidate, start);
}

static enum verdict trust_same_file(struct search *search, const struct candidate *candidate)
{
	const struct identity *mapped = &search->state->identity;

	if (rules_out_this_machine(search))
		return OTHER_MACHINE;
	if (!mapped->file.inode)
		return NO_IDENTITY;
	if (!is_same_inode(mapped, candidate))
		return OTHER_FILE;
	return is_unchanged(search, candidate) ? ACCEPTED : CHANGED;
}

/*
 * A header's build ids are of the files that perf found at their paths at the end. That is not what
 * was mapped if a file was replaced meanwhile, or lay in a container that had gone by then.
 */
static enum verdict trust_listed_build_id(struct search *search, const struct candidate *candidate)
{
	const struct identity *mapped = &search->state->identity;
	u64 written = nanoseconds_of(candidate->status.st_mtim);

	if (!mapped->file.inode || candidate->device_varies || is_same_inode(mapped, candidate) ||
	    !is_same_machine(search))
		return ACCEPTED;

	struct period period = recording_period(search);

	if (written > period.start && written < period.end)
		return REPLACED_WHILE_RECORDING;
	/* Machines may share a name, and inodes need not outlast a boot. */
	if (mapped->file.inode != candidate->status.st_ino && is_same_boot(search) &&
	    has_a_recorded_inode(search) && is_unchanged(search, candidate))
		return OUTSIDE_CONTAINER;
	return ACCEPTED;
}

enum verdict trust_elf_file(struct search *search, const struct candidate *candidate,
			    enum origin origin)
{
	const struct elf_file *file = candidate->image->file;

	if (search->build_id.size) {
		if (!build_id_equal(&search->build_id, &file->build_id))
			return OTHER_BUILD_ID;
		return origin == ON_THIS_MACHINE ? trust_listed_build_id(search, candidate)
						 : ACCEPTED;
	}
	if (origin == FOUND_BY_BUILD_ID)
		return NOT_FOUND;
	if (!could_have_run(search, file))
		return OTHER_ARCHITECTURE;
	return origin == GIVEN_BY_USER ? ACCEPTED : trust_same_file(search, candidate);
}

/* The running kernel, and lists of a kernel's symbols. */

enum verdict trust_running_vdso(struct search *search, const struct elf_file *vdso)
{
	if (search->build_id.size)
		return build_id_equal(&search->build_id, &vdso->build_id) ? ACCEPTED : OTHER_VDSO;
	if (search->state->identity.in_32_bit_process != (vdso->word_size == 4))
		return OTHER_VDSO;
	return could_have_run(search, vdso) && is_same_kernel(search) ? ACCEPTED : OTHER_VDSO;
}

enum verdict trust_running_kernel(struct search *search)
{
	return is_same_kernel(search) ? ACCEPTED : OTHER_KERNEL;
}

static bool has_other_word_size(const struct search *search, const struct kallsyms *kallsyms)
{
	const struct arch *arch = search->recording->arch;

	if (search->kernel.reference_address > UINT32_MAX)
		return kallsyms->word_size == 4;
	return arch && arch->word_size == 4 && VECTOR_LAST(&kallsyms->core).start > UINT32_MAX;
}

enum verdict trust_kallsyms(struct search *search, const struct kallsyms *kallsyms,
			    enum origin origin, u64 *shift)
{
	*shift = 0;
	if (!kallsyms->core.count)
		return kallsyms->hidden ? ADDRESSES_HIDDEN : OTHER_LAYOUT;
	if (has_other_word_size(search, kallsyms))
		return OTHER_ARCHITECTURE;

	enum layout layout = compare_layout(&search->kernel, kallsyms, shift);

	if (layout != LAYOUT_UNKNOWN)
		return layout == LAYOUT_DIFFERS ? OTHER_LAYOUT : ACCEPTED;
	if (origin == GIVEN_BY_USER || (origin == ON_THIS_MACHINE && is_same_boot(search)))
		return ACCEPTED;
	return KERNEL_NOT_PLACED;
}

/* A module starts at a page boundary, mostly with its code; stubs may come before that. */
static bool has_same_load_address(const struct search *search, u64 code, enum origin origin,
				  u64 shift)
{
	const struct identity *mapped = &search->state->identity;

	if (code - mapped->start < SMALLEST_PAGE)
		return true;
	if (code - mapped->start >= mapped->length)
		return false;
	if (origin == ON_THIS_MACHINE)
		return this_machine_module_address(search->binary->short_name->raw) ==
		       mapped->start;
	return origin == GIVEN_BY_USER && !shift;
}

enum verdict trust_module_in_kallsyms(struct search *search, const struct kallsyms *kallsyms,
				      enum origin origin, u64 shift)
{
	const struct name *module = search->binary->short_name;
	u64 code = kallsyms_module_start(kallsyms, name_bytes(module));

	if (!code)
		return NO_MODULE_SYMBOLS;
	if (!has_same_load_address(search, code, origin, shift))
		return MODULE_MOVED;
	if (origin != ON_THIS_MACHINE || !search->build_id.size)
		return ACCEPTED;

	struct build_id loaded = this_machine_module_build_id(module->raw);

	return !loaded.size || build_id_equal(&loaded, &search->build_id) ? ACCEPTED
									  : OTHER_BUILD_ID;
}

/* JIT maps. Anyone can write to /tmp, and process ids are used again. */

static bool is_of_the_recorder(const struct search *search, const struct stat *status)
{
	return status->st_nlink <= 1 &&
	       (status->st_uid == 0 || status->st_uid == search->recording->status.st_uid);
}

static bool was_written_meanwhile(const struct search *search, const struct stat *status)
{
	struct period period = recording_period(search);
	u64 written = nanoseconds_of(status->st_mtim);

	return written + JIT_MAP_EARLY >= period.start - period.doubt &&
	       written <= add_saturating(period.end, JIT_MAP_LATE);
}

enum verdict trust_jit_map(struct search *search, const struct stat *status)
{
	if (!is_same_machine(search))
		return JIT_OTHER_MACHINE;
	if (!is_of_the_recorder(search, status))
		return JIT_OTHER_OWNER;
	return was_written_meanwhile(search, status) ? ACCEPTED : JIT_OTHER_TIME;
}

/* The next process with the same pid writes its dump into the same inode. */
static enum verdict trust_mapped_jitdump(struct search *search, const struct stat *status,
					 struct dump_evidence evidence)
{
	if (evidence.first_time && is_same_boot(search)) {
		u64 began =
			add_saturating(search->store->machine.clock_origin, evidence.first_time);

		if (began > add_saturating(recording_period(search).end, FILE_TIME_GRAIN))
			return JIT_OTHER_TIME;
		if (evidence.is_timed)
			return ACCEPTED;
	}
	/* A process may have generated all its code long before it was recorded. */
	return nanoseconds_of(status->st_mtim) <=
			       add_saturating(recording_period(search).end, JIT_MAP_LATE)
		       ? ACCEPTED
		       : JIT_OTHER_TIME;
}

enum verdict trust_jitdump(struct search *search, const struct candidate *file,
			   struct dump_evidence evidence)
{
	const struct identity *mapped = &search->state->identity;

	if (evidence.began_with_mapping && is_of_the_recorder(search, &file->status))
		return ACCEPTED;
	if (!mapped->file.inode)
		return evidence.is_beside ? NO_IDENTITY : trust_jit_map(search, &file->status);
	if (rules_out_this_machine(search))
		return JIT_OTHER_MACHINE;
	return is_same_inode(mapped, file) ? trust_mapped_jitdump(search, &file->status, evidence)
					   : OTHER_FILE;
}

bool trust_living_process(struct search *search, u64 pid)
{
	u64 start = this_machine_process_start(pid);

	return start && is_same_boot(search) &&
	       search->store->machine.boot_time + start <= recording_period(search).end;
}
