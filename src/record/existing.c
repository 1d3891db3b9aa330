#include "record/existing.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/scan.h"
#include "format/symbol_lines.h"
#include "record/native.h"

/* A line of /proc/PID/maps. */
struct area {
	struct mapping mapping;
	u64 offset;
	const char *permissions; /* "r-xp" */
};

struct areas {
	VECTOR_MEMBERS(struct area);
};

static void end_like_kernel(struct existing existing, size_t start)
{
	put_trailer(&existing.sink->records, existing.tracker->sample_type, 0);
	end_record(&existing.sink->records, start);
}

static void put_kernel_mapping(struct existing existing, const char *name, u64 start, u64 length,
			       u64 offset)
{
	struct text *out = &existing.sink->records;
	size_t record = begin_record(out, PERF_MMAP, MODE_KERNEL);

	put_u32(out, UINT32_MAX);
	put_u32(out, 0);
	put_u64(out, start);
	put_u64(out, length);
	put_u64(out, offset);
	put_padded(out, name);
	end_like_kernel(existing, record);
}

/* The symbol that the kernel's text begins with. It comes early in a list that is slow to read. */
static bool find_kernel_text(void *context, struct cursor text, UNUSED bool whole)
{
	struct kallsyms_line *found = context, line;

	if (!kallsyms_line_parse(text, &line))
		return true;
	if (bytes_equal(line.name, bytes_of("_text")))
		found->name = bytes_of("_text");
	else if (bytes_equal(line.name, bytes_of("_stext")))
		found->name = bytes_of("_stext");
	else
		return true;
	found->address = line.address;
	found->digits = line.digits;
	return false;
}

static struct kallsyms_line kernel_text(void)
{
	struct kallsyms_line found = {0};
	int fd = open(RUNNING_KALLSYMS, O_RDONLY | O_CLOEXEC);

	if (fd >= 0) {
		(void)!symbol_lines_read(fd, find_kernel_text, &found);
		close(fd);
	}
	return found;
}

/* Lowers `end` to the next module. */
static void put_modules(struct existing existing, struct description *description, u64 text,
			u64 *end)
{
	struct text room = {0};
	struct loaded_module module;

	for (char *list = this_machine_modules(&room); loaded_module_next(&list, &module);) {
		struct build_id id = this_machine_module_build_id(module.name);

		describe_build_id(description, module.name, &id, MODE_KERNEL);
		put_kernel_mapping(existing, module.name, module.address, module.size, 0);
		if (module.address > text)
			*end = MIN(*end, module.address);
	}
	text_free(&room);
}

struct error *existing_kernel(struct existing existing, struct description *description,
			      bool *has_addresses)
{
	struct kallsyms_line text = kernel_text();
	u64 end = text.digits > 8 ? UINT64_MAX : UINT32_MAX;
	struct text *out = &existing.sink->records;
	char name[32];

	*has_addresses = text.address;
	if (!text.address)
		return NULL;
	snprintf(name, sizeof(name), KERNEL_NAME "%s", (const char *)text.name.data);

	/* The kernel comes first, though its end is known only after the modules. */
	size_t length_at = out->length + PERF_HEADER_SIZE + 2 * sizeof(u64);

	put_kernel_mapping(existing, name, text.address, 0, text.address);
	put_modules(existing, description, text.address, &end);
	TRY_ALLOC(!out->failed);
	store_sized(out->data + length_at, end - text.address, 8, HOST_BIG_ENDIAN);
	return NULL;
}

static void put_thread(struct existing existing, pid_t pid, pid_t tid, pid_t parent)
{
	struct text *out = &existing.sink->records, name = {0};
	size_t record = begin_record(out, PERF_FORK, MISC_FORK_PREEXISTING);

	put_u32(out, (u32)pid);
	put_u32(out, (u32)parent);
	put_u32(out, (u32)tid);
	put_u32(out, (u32)parent);
	put_u64(out, 0);
	end_like_kernel(existing, record);
	if (system_line(&name, "/proc/%d/task/%d/comm", pid, tid)) {
		record = begin_record(out, PERF_COMM, 0);
		put_u32(out, (u32)pid);
		put_u32(out, (u32)tid);
		put_padded(out, text_string(&name));
		end_like_kernel(existing, record);
	}
	text_free(&name);
}

/* START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH */
static bool parse_area(char *line, struct area *area)
{
	struct mapping *mapping = &area->mapping;
	char *at;

	mapping->start = strtoull(line, &at, 16);
	if (*at != '-')
		return false;
	mapping->length = strtoull(at + 1, &at, 16) - mapping->start;
	if (strlen(at) < strlen(" r-xp "))
		return false;
	area->permissions = at + 1;
	area->offset = strtoull(at + strlen(" r-xp"), &at, 16);
	mapping->file.major = (u32)strtoul(at, &at, 16);
	mapping->file.minor = (u32)strtoul(at + (*at == ':'), &at, 16);
	mapping->file.inode = strtoull(at, &at, 10);
	at += strspn(at, " ");
	mapping->path = *at ? at : "//anon";
	return true;
}

static bool is_executable(const struct area *area)
{
	return area->permissions[2] == 'x';
}

static void put_area(struct existing existing, const struct area *area, struct build_id id)
{
	const struct mapping *mapping = &area->mapping;
	struct text *out = &existing.sink->records;
	bool has_id = id.size && attr_has(existing.tracker, ATTR_BUILD_ID);
	size_t record = begin_record(out, PERF_MMAP2,
				     MODE_USER | (is_executable(area) ? 0 : MISC_MMAP_DATA) |
					     (has_id ? MISC_MMAP_BUILD_ID : 0));

	put_u32(out, (u32)mapping->pid);
	put_u32(out, (u32)mapping->pid);
	put_u64(out, mapping->start);
	put_u64(out, mapping->length);
	put_u64(out, area->offset);
	if (has_id) {
		put_sized(out, id.size, 4, false); /* one byte, and three that are reserved */
		text_add(out, id.bytes, sizeof(id.bytes));
	} else {
		put_u32(out, mapping->file.major);
		put_u32(out, mapping->file.minor);
		put_u64(out, mapping->file.inode);
		put_u64(out, 0);
	}
	put_u32(out, (area->permissions[0] == 'r' ? PROT_READ : 0) |
			     (area->permissions[1] == 'w' ? PROT_WRITE : 0) |
			     (is_executable(area) ? PROT_EXEC : 0));
	put_u32(out, area->permissions[3] == 's' ? MAP_SHARED : MAP_PRIVATE);
	put_padded(out, mapping->path);
	end_like_kernel(existing, record);
}

/* A file's first area comes before its code, and all must have the same build id. */
static bool put_areas(struct existing existing, pid_t pid, pid_t tid, struct mapped *mapped)
{
	struct text list = {0};
	struct areas areas = {0};
	bool found = system_read(&list, "/proc/%d/task/%d/maps", pid, tid), ok = true;
	char *rest = found ? (char *)text_string(&list) : NULL;

	for (char *line; ok && (line = strsep(&rest, "\n"));) {
		struct area area = {{pid, .made_at = UINT64_MAX}};

		if (!parse_area(line, &area))
			continue;
		if (is_executable(&area))
			ok = mapped_add(mapped, &area.mapping);
		if (is_executable(&area) || attr_has(existing.tracker, ATTR_MMAP_DATA))
			ok = ok && VECTOR_PUSH(&areas, area);
	}
	VECTOR_EACH(&areas, area)
		put_area(existing, area,
			 area->mapping.file.inode ? mapped_build_id(mapped, &area->mapping)
						  : (struct build_id){0});
	VECTOR_FREE(&areas);
	text_free(&list);
	return ok;
}

static pid_t parent_of(pid_t pid)
{
	struct text status = {0};
	struct bytes value = {0};

	if (system_read(&status, "/proc/%d/status", pid))
		value = system_value(&status, "PPid");

	pid_t parent = value.size ? (pid_t)strtol((const char *)value.data, NULL, 10) : 0;

	text_free(&status);
	return parent;
}

/* A process that has ended meanwhile leaves nothing. */
static struct error *put_process(struct existing existing, pid_t pid, struct mapped *mapped)
{
	struct numbers tids = {0};
	bool ok = true;

	if (numbers_in_folder(&tids, "/proc/%d/task", pid) && tids.count) {
		put_thread(existing, pid, pid, parent_of(pid));
		VECTOR_EACH(&tids, tid)
			if (*tid != pid)
				put_thread(existing, pid, *tid, pid);
		/* The first thread shows no mappings once it has ended. */
		ok = put_areas(existing, pid, tids.items[tids.count > 1], mapped);
	}
	VECTOR_FREE(&tids);
	TRY_ALLOC(ok);
	return sink_drain(existing.sink);
}

struct error *existing_tasks(struct existing existing, const struct target *target,
			     struct mapped *mapped)
{
	struct numbers pids = {0};
	struct error *error = NULL;

	if (target->kind == TARGET_CPUS && !numbers_in_folder(&pids, "/proc"))
		error = error_from_errno("cannot list /proc");
	for (size_t i = 0; !error && i < pids.count; i++)
		error = put_process(existing, pids.items[i], mapped);
	VECTOR_FREE(&pids);
	TRY(error);
	if (target->kind == TARGET_TASKS)
		VECTOR_EACH(&target->threads, thread)
			if (thread == target->threads.items || thread->pid != thread[-1].pid)
				TRY(put_process(existing, thread->pid, mapped));
	return NULL;
}
