/* Finds the very file that a process has mapped, in whatever container and under whatever name. */
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "record/mapped.h"
#include "record/this_machine.h"

/* For all copies together. */
#define COPY_LIMIT MIB(64)
#define LARGEST_VDSO MIB(1)

static bool has_generation(int fd, u64 wanted)
{
	union {
		long room;
		u32 value;
	} generation = {0};

	return !wanted || ioctl(fd, FS_IOC_GETVERSION, &generation) || generation.value == wanted;
}

/* The device is not compared: on btrfs and overlayfs, stat() gives another than the record. */
static bool is_mapped_file(const struct mapped_file *file, const struct mapping *mapping, int fd,
			   const struct build_id *id)
{
	if (mapping->id.size)
		return build_id_equal(id, &mapping->id);
	if (file->status.st_ino != mapping->file.inode ||
	    !has_generation(fd, mapping->file.generation))
		return false;
	/* A jitdump grows. Losing its last name changes a program's ctime, but not its content. */
	return file->entry.kind == PACKED_JITDUMP ||
	       nanoseconds_of(file->status.st_nlink ? file->status.st_ctim
						    : file->status.st_mtim) <= mapping->made_at;
}

/* A package manager replaces a file by renaming. `cp` writes into it, under our descriptor. */
static bool may_be_overwritten(const char *path)
{
	static const char *const system_folders[] = {"/usr/", "/lib", "/bin/", "/sbin/", "/nix/"};

	for (size_t i = 0; i < COUNT_OF(system_folders); i++)
		if (bytes_start_with(bytes_of(path), system_folders[i]))
			return false;
	return true;
}

static bool copy_content(struct mapped_file *file, int fd, u64 offset, size_t size)
{
	if (!text_reserve(&file->copy, size) ||
	    file_read_at(fd, file->copy.data, size, offset) != (ssize_t)size) {
		text_free(&file->copy);
		return false;
	}
	file->copy.length = size;
	return true;
}

/* Whether `fd` must stay open. */
static bool hold(struct mapped *mapped, struct mapped_file *file, int fd)
{
	u64 size = (u64)file->status.st_size;

	if (file->entry.kind == PACKED_ELF && may_be_overwritten(file->entry.path) &&
	    size <= COPY_LIMIT - mapped->copied && copy_content(file, fd, 0, (size_t)size)) {
		mapped->copied += (size_t)size;
		return false;
	}
	file->fd = fd;
	return true;
}

static bool try_path(struct mapped *mapped, struct mapped_file *file, const struct mapping *mapping,
		     const char *path)
{
	int fd = file_open_regular(path, 0, &file->status);

	if (fd < 0)
		return false;

	struct build_id id = build_id_of_file(fd, 0);

	file->entry.verified = is_mapped_file(file, mapping, fd, &id);
	if (file->entry.verified)
		file->entry.id = id;
	if (!file->entry.verified || !mapped->holds_files || !hold(mapped, file, fd))
		close(fd);
	return file->entry.verified;
}

/* map_files is only for the privileged, and the plain path also for a process that has ended. */
static void open_file(struct mapped *mapped, struct mapped_file *file,
		      const struct mapping *mapping)
{
	char path[PATH_MAX + 32];

	snprintf(path, sizeof(path), "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, mapping->pid,
		 mapping->start, mapping->start + mapping->length);
	if (try_path(mapped, file, mapping, path))
		return;
	snprintf(path, sizeof(path), "/proc/%d/root%s", mapping->pid, mapping->path);
	if (try_path(mapped, file, mapping, path))
		return;
	snprintf(path, sizeof(path), "/proc/%d/exe", mapping->pid);
	if (!try_path(mapped, file, mapping, path))
		try_path(mapped, file, mapping, mapping->path);
}

/* All processes of one word size have the same, so our own will do for most. */
static void copy_vdso(struct mapped_file *file, const struct mapping *mapping)
{
	struct bytes own = this_machine_vdso();
	bool is_like_ours = own.size && (mapping->start <= UINT32_MAX) == (sizeof(long) == 4);
	u64 start = is_like_ours ? (uintptr_t)own.data : mapping->start;
	u64 size = is_like_ours ? own.size : mapping->length;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/mem", is_like_ours ? getpid() : mapping->pid);

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	file->entry.id = build_id_of_file(fd, start);
	file->entry.verified = size <= LARGEST_VDSO &&
			       copy_content(file, fd, start, (size_t)size) &&
			       bytes_start_with(text_bytes(&file->copy), ELFMAG);
	close(fd);
}

/* The map may not be there yet, and the process and its container may be gone in the end. */
static void open_jit_folder(const struct mapped *mapped, struct mapped_file *file,
			    const struct mapping *mapping)
{
	u64 pid = (u64)mapping->pid, start = this_machine_process_start(pid);
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/root/tmp", mapping->pid);
	file->fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	file->inner_pid = file->fd < 0 ? pid : this_machine_inner_pid(pid) ?: pid;
	if (file->fd < 0)
		file->fd = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	file->oldest = start ? mapped->boot_time + start : mapping->made_at;
	file->entry.verified = true;
}

void mapped_open(struct mapped *mapped, struct mapped_file *file, const struct mapping *mapping)
{
	if (file->is_vdso)
		copy_vdso(file, mapping);
	else if (file->entry.kind == PACKED_JIT_MAP)
		open_jit_folder(mapped, file, mapping);
	else
		open_file(mapped, file, mapping);
}
