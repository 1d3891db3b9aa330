#include "record/mapped.h"

#include <stdio.h>
#include <unistd.h>

#include "format/jitdump.h"

#define NEVER UINT64_MAX

struct process {
	pid_t pid;
	struct process *parent;
	u64 forked, first_exec, ended;
	u64 first_use; /* by a sample of its own, or of a child that runs its code */
	VECTOR(struct mapped_file *) files;
};

static struct process *new_process(struct mapped *mapped, pid_t pid)
{
	struct process *process = ARENA_NEW(&mapped->arena, struct process);

	if (!process || !VECTOR_PUSH(&mapped->processes, process) ||
	    !table_set(&mapped->processes_by_pid, (u32)pid, process))
		return NULL;
	*process = (struct process){pid, .first_exec = NEVER, .ended = NEVER, .first_use = NEVER};
	mapped->last_sampled = NULL;
	return process;
}

static struct process *process_of(struct mapped *mapped, pid_t pid)
{
	return table_get(&mapped->processes_by_pid, (u32)pid) ?: new_process(mapped, pid);
}

bool mapped_fork(struct mapped *mapped, pid_t pid, pid_t parent, u64 time)
{
	struct process *child = process_of(mapped, pid);

	if (child && child->ended < time)
		child = new_process(mapped, pid);
	if (!child)
		return false;
	child->forked = time;
	child->parent = process_of(mapped, parent);
	return child->parent;
}

bool mapped_exec(struct mapped *mapped, pid_t pid, u64 time)
{
	struct process *process = process_of(mapped, pid);

	if (process)
		process->first_exec = MIN(process->first_exec, time);
	return process;
}

bool mapped_sample(struct mapped *mapped, pid_t pid, u64 time)
{
	struct process *process = mapped->last_sampled;

	if (!process || process->pid != pid)
		process = mapped->last_sampled = process_of(mapped, pid);
	if (process)
		process->first_use = MIN(process->first_use, time);
	return process;
}

void mapped_exit(struct mapped *mapped, pid_t pid, u64 time)
{
	struct process *process = table_get(&mapped->processes_by_pid, (u32)pid);

	if (process)
		process->ended = time;
}

static bool has_entry(const void *file, const void *key)
{
	const struct packed_entry *own = &((const struct mapped_file *)file)->entry, *entry = key;

	return strcmp(own->path, entry->path) == 0 &&
	       memcmp(&own->file, &entry->file, sizeof(own->file)) == 0 &&
	       (!entry->id.size || build_id_equal(&own->id, &entry->id));
}

/* The id of a file that is known by its inode is learnt later, and is no part of its key. */
static u64 entry_hash(const struct packed_entry *entry)
{
	u64 hash = hash_combine(hash_bytes(entry->path, strlen(entry->path)), entry->file.inode);

	return hash_combine(hash, hash_bytes(entry->id.bytes, entry->id.size));
}

static struct packed_entry entry_of_file(const struct mapping *mapping)
{
	bool is_dump = jitdump_pid_in_path(bytes_of(mapping->path));

	return (struct packed_entry){is_dump ? PACKED_JITDUMP : PACKED_ELF, mapping->path,
				     mapping->file, mapping->id};
}

struct build_id mapped_build_id(const struct mapped *mapped, const struct mapping *mapping)
{
	struct packed_entry entry = entry_of_file(mapping);
	const struct mapped_file *file =
		table_find(&mapped->files_by_entry, entry_hash(&entry), has_entry, &entry);

	return file ? file->entry.id : (struct build_id){0};
}

static struct mapped_file *file_of(struct mapped *mapped, struct packed_entry entry)
{
	u64 hash = entry_hash(&entry);
	struct mapped_file *file = table_find(&mapped->files_by_entry, hash, has_entry, &entry);

	if (file)
		return file;
	file = ARENA_NEW(&mapped->arena, struct mapped_file);
	entry.path = arena_string(&mapped->arena, bytes_of(entry.path));
	if (!file || !entry.path || !VECTOR_PUSH(&mapped->files, file))
		return NULL;
	*file = (struct mapped_file){entry, .is_vdso = entry.path[0] == '[', .fd = -1};
	return table_add(&mapped->files_by_entry, hash, file) ? file : NULL;
}

static bool add_to_process(struct process *process, struct mapped_file *file)
{
	VECTOR_EACH(&process->files, each)
		if (*each == file)
			return true;
	return VECTOR_PUSH(&process->files, file);
}

bool mapped_add(struct mapped *mapped, const struct mapping *mapping)
{
	struct packed_entry entry = entry_of_file(mapping);
	char jit_map[32];

	if (path_is_anonymous(bytes_of(mapping->path))) {
		snprintf(jit_map, sizeof(jit_map), JIT_MAP_PREFIX "%d.map", mapping->pid);
		entry = (struct packed_entry){PACKED_JIT_MAP, jit_map};
	} else if (strcmp(mapping->path, "[vdso]") == 0) {
		entry = (struct packed_entry){PACKED_ELF,
					      mapping->start <= UINT32_MAX ? "[vdso32]" : "[vdso]"};
	} else if (mapping->path[0] != '/') {
		return true;
	}

	struct mapped_file *file = file_of(mapped, entry);
	struct process *process = process_of(mapped, mapping->pid);

	if (!file || !process)
		return false;
	if (!file->entry.verified &&
	    (mapped->holds_files || (entry.kind == PACKED_ELF && !entry.id.size)))
		mapped_open(mapped, file, mapping);
	return add_to_process(process, file);
}

/* Until its first exec, a process runs what its parent had mapped. */
static void pass_use_up(const struct process *child)
{
	for (; child->parent && child->first_use < child->first_exec &&
	       child->forked < child->parent->first_use;
	     child = child->parent)
		child->parent->first_use = child->forked;
}

void mapped_mark_used(struct mapped *mapped)
{
	VECTOR_EACH(&mapped->processes, process)
		pass_use_up(*process);
	VECTOR_EACH(&mapped->processes, process)
		VECTOR_EACH(&(*process)->files, file)
			(*file)->is_used |= (*process)->first_use != NEVER;
}

void mapped_free(struct mapped *mapped)
{
	VECTOR_EACH(&mapped->files, file) {
		if ((*file)->fd >= 0)
			close((*file)->fd);
		text_free(&(*file)->copy);
	}
	VECTOR_EACH(&mapped->processes, process)
		VECTOR_FREE(&(*process)->files);
	VECTOR_FREE(&mapped->files);
	VECTOR_FREE(&mapped->processes);
	table_free(&mapped->files_by_entry);
	table_free(&mapped->processes_by_pid);
	arena_free(&mapped->arena);
}
