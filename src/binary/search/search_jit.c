/* The search for the names of generated code: a process's perf map, or its jitdump. */
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/jit/jit_code.h"
#include "binary/jit/jit_map.h"
#include "binary/search/search.h"
#include "format/symbol_lines.h"

/* A runtime writes its first record about when it maps the dump. */
#define FIRST_RECORD_DOUBT NS_PER_SECOND

static bool use_map(struct search *search, struct bytes text, const char *path, bool verified)
{
	struct symbols *symbols = search_own_symbols(search);

	if (!symbols || !store_note_memory(search->store, jit_map_parse(text, symbols)))
		return false;
	if (search->store->options.keeps_evidence)
		jit_map_copy(&search->state->jit_copy, text);
	search_weigh(search, ACCEPTED, path);
	search_use(search, (struct symbol_source){symbols}, verified);
	search->state->refusal.verdict = JIT_NOT_IN_MAP;
	return true;
}

static bool has_monotonic_samples(const struct recording *recording)
{
	VECTOR_EACH(&recording->events, event) {
		const struct attr *attr = &(*event)->attr;

		if (!attr_has(attr, ATTR_USE_CLOCKID) || attr->clockid != CLOCK_MONOTONIC ||
		    !(attr->sample_type & SAMPLE_TIME))
			return false;
	}
	return true;
}

/* On the monotonic clock; 0 if that is not known. */
static u64 first_time_of(struct jitdump dump)
{
	struct jitdump_record first;

	return !dump.has_arch_times && jitdump_next(&dump, &first) ? first.time : 0;
}

/* A time namespace or another clock shows in records that come before their file was mapped. */
static bool is_timed(const struct search *search, const struct jitdump *dump)
{
	u64 first = first_time_of(*dump);

	return first && has_monotonic_samples(search->recording) &&
	       add_saturating(first, FIRST_RECORD_DOUBT) >= search->state->identity.start;
}

static bool began_with_its_mapping(const struct search *search, const struct jitdump *dump)
{
	u64 mapped_at = search->state->identity.start;

	return mapped_at && is_timed(search, dump) &&
	       dump->pid == jitdump_pid_in_path(name_bytes(search->binary->path)) &&
	       first_time_of(*dump) <= add_saturating(mapped_at, FIRST_RECORD_DOUBT);
}

static bool use_dump(struct search *search, const struct jitdump *dump, struct bytes content,
		     const char *path, bool verified)
{
	const struct this_machine *machine = &search->store->machine;
	const struct recording *recording = search->recording;
	const struct arch *arch = recording->arch;

	if (arch && arch->compat && dump->elf_machine != arch->elf_machine)
		arch = arch->compat;
	if (arch && dump->elf_machine && dump->elf_machine != arch->elf_machine)
		return search_weigh(search, OTHER_ARCHITECTURE, path);

	struct symbols *names = search_own_symbols(search);
	struct jit_code *code = store_alloc(search->store, sizeof(*code));

	if (!names || !code)
		return false;
	*code = (struct jit_code){
		.arch = arch, .is_timed = is_timed(search, dump), .known_until = UINT64_MAX};
	/* A pipe may bring samples of code that is not yet written. */
	if (code->is_timed && verified && !recording->archive &&
	    !S_ISREG(recording->status.st_mode))
		code->known_until = machine->now - machine->clock_origin;
	if (!store_note_memory(search->store, jit_code_read(code, *dump, names))) {
		jit_code_free(code);
		return false;
	}
	if (search->store->options.keeps_evidence)
		jitdump_copy(&search->state->jit_copy, content);
	search_weigh(search, ACCEPTED, path);
	search_use(search, (struct symbol_source){names}, verified);
	search->state->jit_code = code;
	if (code->known_until != UINT64_MAX)
		search->state->refusal.verdict = JITDUMP_CUT;
	else if (!code->is_timed)
		search->state->refusal.verdict = JITDUMP_UNTIMED;
	else
		search->state->refusal.verdict = JIT_NOT_IN_DUMP;
	return true;
}

static bool has_same_file(const void *entry, const void *like)
{
	return memcmp(&((const struct packed_entry *)entry)->file,
		      &((const struct packed_entry *)like)->file, sizeof(struct file_id)) == 0;
}

static bool try_packed(struct search *search, enum packed_kind kind)
{
	const struct packed_entry like = search_packed_entry(search, kind);
	const struct packed_file *file =
		archive_find(search->recording->archive, &like, has_same_file);
	const char *place = file ? search_describe_packed(search, file) : NULL;
	struct jitdump dump;
	struct bytes content;

	if (!file)
		return false;
	if (!packed_file_content(file, &content))
		return search_could_not_open(search, place);
	if (kind == PACKED_JIT_MAP)
		return use_map(search, content, place, file->entry.verified);
	return jitdump_open(&dump, content)
		       ? use_dump(search, &dump, content, place, file->entry.verified)
		       : search_weigh(search, NOT_A_JITDUMP, place);
}

/* -1 if the file is refused. */
static int open_file(struct search *search, const char *path, enum origin origin,
		     struct stat *status)
{
	int fd = file_open_regular(path, origin == GIVEN_BY_USER ? 0 : O_NOFOLLOW, status);

	if (fd < 0 && errno == EINVAL && S_ISLNK(status->st_mode))
		search_weigh(search, JIT_OTHER_OWNER, path);
	else if (fd < 0)
		search_could_not_open(search, path);
	return fd;
}

static bool try_map(struct search *search, const char *path, enum origin origin)
{
	struct stat status;
	int fd = open_file(search, path, origin, &status);

	if (fd < 0)
		return false;

	enum verdict verdict = origin == GIVEN_BY_USER ? ACCEPTED : trust_jit_map(search, &status);
	struct text text = {0};
	bool used;

	if (verdict != ACCEPTED)
		used = search_weigh(search, verdict, path);
	else if (!file_read_all(fd, &text))
		used = search_could_not_open(search, path);
	else
		used = use_map(search, text_bytes(&text), path, origin == ON_THIS_MACHINE);
	text_free(&text);
	close(fd);
	return used;
}

static bool weigh_dump(struct search *search, const struct candidate *file, struct bytes content,
		       enum origin origin, bool is_beside)
{
	struct jitdump dump;
	enum verdict verdict = ACCEPTED;

	if (!jitdump_open(&dump, content))
		verdict = NOT_A_JITDUMP;
	else if (origin != GIVEN_BY_USER)
		verdict = trust_jitdump(
			search, file,
			(struct dump_evidence){first_time_of(dump), is_timed(search, &dump),
					       began_with_its_mapping(search, &dump), is_beside});
	return verdict == ACCEPTED
		       ? use_dump(search, &dump, content, file->path, origin != GIVEN_BY_USER)
		       : search_weigh(search, verdict, file->path);
}

/* The dump is read and not mapped, since the next process with its pid would truncate it. */
static bool try_dump(struct search *search, const char *path, enum origin origin, bool is_beside)
{
	struct candidate file = {path};
	int fd = open_file(search, path, origin, &file.status);
	struct text content = {0};

	if (fd < 0)
		return false;
	files_describe_inode(fd, &file);

	bool used = file_read_all(fd, &content)
			    ? weigh_dump(search, &file, text_bytes(&content), origin, is_beside)
			    : search_could_not_open(search, path);

	if (used)
		search->state->jit_code->content = content;
	else
		text_free(&content);
	close(fd);
	return used;
}

static const char *beside_the_recording(struct search *search, const char *path)
{
	const char *recording = search->recording->path, *slash = strrchr(recording, '/');

	search->path.length = 0;
	text_add(&search->path, recording, slash ? (size_t)(slash + 1 - recording) : 0);
	text_put(&search->path, strrchr(path, '/') + 1);
	return text_string(&search->path);
}

/* A container's files can be reached for as long as the process lives. */
static const char *as_seen_by(struct search *search, u64 pid, const char *path)
{
	search->path.length = 0;
	text_printf(&search->path, "/proc/%" PRIu64 "/root%s", pid, path);
	return text_string(&search->path);
}

static bool search_dump(struct search *search)
{
	const char *symfs = search->store->options.symfs, *path = search->binary->path->raw;

	return try_packed(search, PACKED_JITDUMP) ||
	       (symfs &&
		try_dump(search, search_join(search, symfs, path), GIVEN_BY_USER, false)) ||
	       try_dump(search, path, ON_THIS_MACHINE, false) ||
	       try_dump(search, beside_the_recording(search, path), ON_THIS_MACHINE, true) ||
	       (trust_living_process(search, search->state->identity.length) &&
		try_dump(search, as_seen_by(search, search->state->identity.length, path),
			 ON_THIS_MACHINE, false));
}

/* A process names its map by the pid that it knows itself by. */
static bool try_own_map(struct search *search, const char *path)
{
	u64 pid = strtoull(path + strlen(JIT_MAP_PREFIX), NULL, 10);
	u64 inner = trust_living_process(search, pid) ? this_machine_inner_pid(pid) : 0;
	char inner_path[48];

	if (!inner || inner == pid)
		return try_map(search, path, ON_THIS_MACHINE) ||
		       (inner && try_map(search, as_seen_by(search, pid, path), ON_THIS_MACHINE));
	snprintf(inner_path, sizeof(inner_path), JIT_MAP_PREFIX "%" PRIu64 ".map", inner);
	return try_map(search, as_seen_by(search, pid, inner_path), ON_THIS_MACHINE);
}

bool search_jit(struct search *search)
{
	const char *symfs = search->store->options.symfs, *path = search->binary->path->raw;

	if (binary_is_jitdump(search->binary))
		return search_dump(search);
	search->state->refusal.verdict = NO_JIT_MAP;
	if (try_packed(search, PACKED_JIT_MAP) || search_simpleperf(search))
		return true;
	if (!bytes_start_with(bytes_of(path), JIT_MAP_PREFIX))
		return false;
	return (symfs && try_map(search, search_join(search, symfs, path), GIVEN_BY_USER)) ||
	       try_own_map(search, path);
}
