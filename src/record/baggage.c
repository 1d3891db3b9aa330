#include "record/baggage.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system.h"
#include "format/jitdump.h"
#include "format/symbol_lines.h"
#include "record/this_machine.h"

enum { MOST_NOTES = 5 };

struct baggage {
	struct packer packer;
	VECTOR(struct bytes) mappings;
	struct text kallsyms;
	struct notes *notes;
	size_t missing;
};

static void note_missing(struct baggage *baggage, const struct mapped_file *file, const char *why)
{
	if (baggage->missing++ < MOST_NOTES)
		notes_add(baggage->notes, "%s is not packed: %s", file->entry.path, why);
}

/* Anything can be mapped as executable, and a core file is ELF too. */
static bool is_program(struct bytes content)
{
	if (content.size < sizeof(Elf32_Ehdr) || !bytes_start_with(content, ELFMAG))
		return false;

	u16 type = load_u16(content.data + EI_NIDENT, content.data[EI_DATA] == ELFDATA2MSB);

	return type == ET_EXEC || type == ET_DYN;
}

static bool is_unchanged(const struct mapped_file *file)
{
	struct stat now;

	return fstat(file->fd, &now) == 0 && now.st_size == file->status.st_size &&
	       nanoseconds_of(now.st_mtim) == nanoseconds_of(file->status.st_mtim);
}

static struct error *add_program(struct baggage *baggage, const struct mapped_file *file)
{
	struct bytes content = text_bytes(&file->copy);

	if (file->fd >= 0) {
		TRY_ALLOC(VECTOR_RESERVE(&baggage->mappings, 1));
		if (!is_unchanged(file))
			note_missing(baggage, file, "it was overwritten during the recording");
		else if (!file_map(file->fd, 0, (u64)file->status.st_size, &content))
			note_missing(baggage, file, strerror(errno));
		else
			baggage->mappings.items[baggage->mappings.count++] = content;
	}
	return is_program(content) ? packer_add(&baggage->packer, file->entry, content) : NULL;
}

/* Only what parses goes in, so a file that poses as generated code gives nothing away. */
static struct error *add_parsed(struct baggage *baggage, struct mapped_file *file, int fd,
				void (*copy)(struct text *out, struct bytes content))
{
	struct text content = {0};

	if (file_read_all(fd, &content))
		copy(&file->copy, text_bytes(&content));
	else
		note_missing(baggage, file, strerror(errno));
	text_free(&content);
	TRY_ALLOC(!file->copy.failed);
	return file->copy.length
		       ? packer_add(&baggage->packer, file->entry, text_bytes(&file->copy))
		       : NULL;
}

/* Anyone can write to /tmp, and process ids are used again. NULL if the map is to be trusted. */
static const char *doubt_about_map(const struct mapped_file *file, const struct stat *status)
{
	if (!S_ISREG(status->st_mode) || status->st_nlink > 1)
		return "it is a link, or no regular file";
	if (status->st_uid != 0 && status->st_uid != geteuid())
		return "it belongs to another user";
	if (nanoseconds_of(status->st_mtim) + 2 * FILE_TIME_GRAIN < file->oldest)
		return "it is older than its process";
	return NULL;
}

static struct error *add_jit_map(struct baggage *baggage, struct mapped_file *file)
{
	struct stat status;
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/fd/%d/perf-%" PRIu64 ".map", file->fd,
		 file->inner_pid);

	int fd = file_open_regular(path, O_NOFOLLOW, &status);

	if (fd < 0 && errno == ENOENT)
		return NULL;

	const char *doubt =
		fd >= 0 || errno == EINVAL ? doubt_about_map(file, &status) : strerror(errno);
	struct error *error = NULL;

	if (doubt)
		note_missing(baggage, file, doubt);
	else
		error = add_parsed(baggage, file, fd, jit_map_copy);
	if (fd >= 0)
		close(fd);
	return error;
}

static struct error *add_file(struct baggage *baggage, struct mapped_file *file)
{
	if (!file->entry.verified) {
		note_missing(baggage, file,
			     "it was gone, replaced or unreadable when it was mapped");
		return NULL;
	}
	if (file->entry.kind == PACKED_JIT_MAP)
		return add_jit_map(baggage, file);
	if (file->entry.kind == PACKED_JITDUMP)
		return add_parsed(baggage, file, file->fd, jitdump_copy);
	return add_program(baggage, file);
}

static struct error *add_kallsyms(struct baggage *baggage)
{
	struct packed_entry entry = {PACKED_KALLSYMS, KERNEL_NAME, .verified = true};
	struct text list = {0};

	if (system_read(&list, RUNNING_KALLSYMS))
		kallsyms_copy(&baggage->kallsyms, text_bytes(&list), NULL, NULL);
	text_free(&list);
	TRY_ALLOC(!baggage->kallsyms.failed);
	entry.file.generation = baggage->kallsyms.length;
	return baggage->kallsyms.length
		       ? packer_add(&baggage->packer, entry, text_bytes(&baggage->kallsyms))
		       : NULL;
}

static struct error *gather(struct baggage *baggage, struct mapped *mapped, bool with_kernel)
{
	VECTOR_EACH(&mapped->files, file)
		if ((*file)->is_used)
			TRY(add_file(baggage, *file));
	if (baggage->missing > MOST_NOTES)
		notes_add(baggage->notes, "nor are %zu more files", baggage->missing - MOST_NOTES);
	return with_kernel ? add_kallsyms(baggage) : NULL;
}

struct error *baggage_pack(struct sink *sink, struct mapped *mapped, bool with_kernel,
			   struct notes *notes, size_t *count)
{
	struct baggage baggage = {.notes = notes};
	struct error *error = gather(&baggage, mapped, with_kernel);

	if (!error && baggage.packer.members.count)
		error = sink_pack(sink, &baggage.packer);
	*count = error ? 0 : baggage.packer.members.count;
	packer_free(&baggage.packer);
	VECTOR_EACH(&baggage.mappings, mapping)
		file_unmap(*mapping);
	VECTOR_FREE(&baggage.mappings);
	text_free(&baggage.kallsyms);
	return error;
}
