/*
 * The search through recorded processes that still live. They lead to the files of containers, and
 * hold on to files that were deleted or never had a name. Any process may have got such an id
 * since, so what is found is judged like the file at the recorded path.
 */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "binary/binaries.h"
#include "binary/search/search.h"

enum { PROC_PATH_SIZE = 64 };

bool binary_note_process(struct binary *binary, s32 pid, u64 time)
{
	struct binaries *binaries = binary->state->binaries;
	struct mappers *mappers = &binary->state->mappers;
	bool ok = true;

	pthread_mutex_lock(&binaries->store->lock);
	if (!mappers->count)
		mappers->first_time = time;
	if (mappers->count < COUNT_OF(mappers->pids) &&
	    (!mappers->count || mappers->pids[mappers->count - 1] != pid))
		mappers->pids[mappers->count++] = pid;
	if (binaries->pids.count < PIDS_LIMIT &&
	    (!binaries->pids.count || VECTOR_LAST(&binaries->pids) != pid))
		ok = VECTOR_PUSH(&binaries->pids, pid);
	pthread_mutex_unlock(&binaries->store->lock);
	return ok;
}

static const char *proc_path(char path[PROC_PATH_SIZE], s32 pid, const char *entry)
{
	snprintf(path, PROC_PATH_SIZE, "/proc/%d/%s", pid, entry);
	return path;
}

/* Files that a process holds. */

static bool try_link(struct search *search, const char *link)
{
	char target[PATH_MAX];
	ssize_t size = readlink(link, target, sizeof(target));

	return size > 0 &&
	       bytes_equal(without_deleted_mark((struct bytes){(const u8 *)target, (size_t)size}),
			   without_deleted_mark(name_bytes(search->binary->path))) &&
	       search_elf_file(search, link, ON_THIS_MACHINE);
}

static bool try_links_in(struct search *search, const char *folder)
{
	DIR *links = opendir(folder);
	bool over = false;

	if (!links)
		return false;
	for (const struct dirent *entry; !over && (entry = readdir(links));)
		over = try_link(search, search_join(search, folder, entry->d_name));
	closedir(links);
	return over;
}

/* Only a privileged user may open what map_files links to. */
static bool try_held_files(struct search *search, s32 pid)
{
	char path[PROC_PATH_SIZE];

	if (access(proc_path(path, pid, "root"), F_OK) < 0) {
		/* How many of the later ones are known by now depends on the number of threads. */
		if (pid == search->mappers.pids[0])
			search_note_place(search, verdict_of_errno(), proc_path(path, pid, ""));
		return false;
	}
	return try_link(search, proc_path(path, pid, "exe")) ||
	       try_links_in(search, proc_path(path, pid, "fd")) ||
	       try_links_in(search, proc_path(path, pid, "map_files"));
}

/* Other roots. Any process of a container leads to the files of those that have ended. */

static bool describe_root(s32 pid, struct process_root *root)
{
	char path[PROC_PATH_SIZE];
	struct stat folder, mounts;

	if (stat(proc_path(path, pid, "root"), &folder) < 0 ||
	    stat(proc_path(path, pid, "ns/mnt"), &mounts) < 0)
		return false;
	*root = (struct process_root){pid, folder.st_dev, folder.st_ino, mounts.st_ino};
	return true;
}

static void add_root(struct binaries *binaries, s32 pid)
{
	struct process_root root;

	if (!describe_root(pid, &root))
		return;
	VECTOR_EACH(&binaries->roots, known)
		if (known->device == root.device && known->inode == root.inode &&
		    known->mounts == root.mounts)
			return;
	store_note_memory(binaries->store, VECTOR_PUSH(&binaries->roots, root));
}

static bool take_pid(struct binaries *binaries, s32 *pid)
{
	pthread_mutex_lock(&binaries->store->lock);

	bool has_more = binaries->pids_seen < binaries->pids.count;

	if (has_more)
		*pid = binaries->pids.items[binaries->pids_seen++];
	pthread_mutex_unlock(&binaries->store->lock);
	return has_more;
}

/* A process with the root of that index, or 0. The root of index 0 is our own. */
static s32 process_with_root(struct binaries *binaries, size_t index)
{
	s32 pid;

	pthread_mutex_lock(&binaries->lazy_lock);
	if (!binaries->roots.count)
		add_root(binaries, getpid());
	while (index >= binaries->roots.count && take_pid(binaries, &pid))
		add_root(binaries, pid);
	pid = index < binaries->roots.count ? binaries->roots.items[index].pid : 0;
	pthread_mutex_unlock(&binaries->lazy_lock);
	return pid;
}

static bool try_other_roots(struct search *search)
{
	char root[PROC_PATH_SIZE];
	s32 pid;

	for (size_t i = 1; (pid = process_with_root(search->binaries, i)); i++)
		if (search_elf_file(search,
				    search_join(search, proc_path(root, pid, "root"),
						search->binary->path->raw),
				    ON_THIS_MACHINE))
			return true;
	return false;
}

bool search_living_processes(struct search *search)
{
	if (!trust_may_be_this_machine(search))
		return false;
	/* A path comes first, since it also leads to the container's debug files. */
	if (try_other_roots(search))
		return true;
	for (size_t i = 0; i < search->mappers.count; i++)
		if (try_held_files(search, search->mappers.pids[i]))
			return true;
	return false;
}
