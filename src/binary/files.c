#include "binary/files.h"

#include <errno.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/dwarf/dwarf.h"
#include "binary/elf/compressed.h"
#include "binary/elf/debug_sections.h"
#include "binary/elf/elf_symbols.h"
#include "binary/search/debug_files.h"
#include "format/decompress.h"
#include "record/this_machine.h"

enum content { CONTENT_ELF, CONTENT_KALLSYMS };

struct file_key {
	u64 device, inode, content;
};

struct known_file {
	struct file_key key;
	struct image image; /* its lock guards the whole */
	struct kallsyms kallsyms;
	struct once tried;
	int problem; /* the errno of that try */
};

void files_init(struct files *files, const char *symfs)
{
	elf_version(EV_CURRENT);
	*files = (struct files){.symfs = symfs, .home = getenv("HOME")};
	pthread_mutex_init(&files->lock, NULL);
	shelf_init(&files->shelf);
	shelf_init(&files->beside);
	servers_init(&files->servers);
}

void files_free(struct files *files)
{
	struct known_file *known;

	TABLE_EACH(&files->by_inode, known) {
		frame_tables_free(&known->image.frames);
		symbols_free(&known->image.symbols);
		debug_sections_free(known->image.inflated);
		dwarf_destroy(known->image.dwarf);
		image_close_debug_files(&known->image);
		free(known->image.path);
		elf_file_close(known->image.file);
		pthread_mutex_destroy(&known->image.lock);
		kallsyms_free(&known->kallsyms);
		free(known);
	}
	table_free(&files->by_inode);
	table_free(&files->packed_by_id);
	VECTOR_FREE(&files->companions);
	shelf_free(&files->shelf);
	shelf_free(&files->beside);
	servers_free(&files->servers);
	pthread_mutex_destroy(&files->lock);
}

static bool has_key(const void *known, const void *key)
{
	return memcmp(&((const struct known_file *)known)->key, key, sizeof(struct file_key)) == 0;
}

static struct known_file *find_or_add(struct files *files, struct file_key key)
{
	u64 hash = hash_bytes(&key, sizeof(key));

	pthread_mutex_lock(&files->lock);

	struct known_file *known = table_find(&files->by_inode, hash, has_key, &key);

	if (!known && (known = calloc(1, sizeof(*known)))) {
		known->key = key;
		if (table_add(&files->by_inode, hash, known)) {
			pthread_mutex_init(&known->image.lock, NULL);
		} else {
			free(known);
			known = NULL;
		}
	}
	pthread_mutex_unlock(&files->lock);
	return known;
}

static struct elf_file *open_vdso(void)
{
	struct bytes vdso = this_machine_vdso();

	errno = ENOENT;
	return vdso.size ? elf_file_in_memory((void *)vdso.data, vdso.size) : NULL;
}

/* An open file, a packed one, a member of a tarball, or else the vdso. */
struct location {
	const char *path;
	int fd;
	const struct packed_file *packed;
	struct bytes member;
};

static bool parse(const struct files *files, struct known_file *known, struct location at)
{
	struct image *image = &known->image;
	struct bytes content = at.member;

	if (at.packed && !packed_file_content(at.packed, &content))
		return false;
	if (known->key.content == CONTENT_KALLSYMS && at.member.size && files->keeps_texts)
		text_add(&known->kallsyms.text, content.data, content.size);
	if (!or_no_memory(!known->kallsyms.text.failed))
		return false;
	if (known->key.content == CONTENT_KALLSYMS)
		return content.data ? kallsyms_parse(content, &known->kallsyms)
				    : kallsyms_read(at.fd, files->keeps_texts, &known->kallsyms);
	image->path = strdup(at.path);
	image->is_packed = at.packed;
	image->is_from_tarball = at.member.size;
	if (!image->path)
		return false;
	if (compression_by_magic(at.member))
		image->file = elf_file_inflate(at.member);
	else if (content.data)
		image->file = elf_file_in_memory((void *)content.data, content.size);
	else
		image->file = at.fd < 0 ? open_vdso() : elf_file_open_or_inflate(at.fd);
	return image->file;
}

static struct known_file *parse_once(struct files *files, struct file_key key, struct location at)
{
	struct known_file *known = find_or_add(files, key);

	if (known && once_begin(&known->tried, &known->image.lock)) {
		known->problem = parse(files, known, at) ? 0 : errno;
		once_end(&known->tried, &known->image.lock);
	}
	errno = known ? known->problem : ENOMEM;
	return files_note_errno(files, !errno) ? known : NULL;
}

static struct known_file *parse_and_close(struct files *files, int fd, const char *path,
					  const struct stat *status, enum content content)
{
	struct known_file *known =
		parse_once(files, (struct file_key){status->st_dev, status->st_ino, content},
			   (struct location){path, fd});
	int problem = errno;

	close(fd);
	errno = problem;
	return known;
}

void files_describe_inode(int fd, struct candidate *candidate)
{
	struct statfs system;
	union {
		long declared; /* by the request; file systems write an int */
		u32 written;
	} generation = {0};

	candidate->device_varies =
		fstatfs(fd, &system) == 0 && ((u32)system.f_type == BTRFS_SUPER_MAGIC ||
					      (u32)system.f_type == OVERLAYFS_SUPER_MAGIC);
	if (ioctl(fd, FS_IOC_GETVERSION, &generation) == 0)
		candidate->generation = generation.written;
}

bool files_open_image(struct files *files, const char *path, struct candidate *result)
{
	*result = (struct candidate){.path = path};

	int fd = file_open_regular(path, 0, &result->status);

	if (fd < 0)
		return false;
	files_describe_inode(fd, result);

	struct known_file *known = parse_and_close(files, fd, path, &result->status, CONTENT_ELF);

	result->image = known ? &known->image : NULL;
	return known;
}

struct image *files_vdso(struct files *files)
{
	struct known_file *known =
		parse_once(files, (struct file_key){0, 0, CONTENT_ELF}, (struct location){"", -1});

	return known ? &known->image : NULL;
}

const struct kallsyms *files_kallsyms(struct files *files, const char *path)
{
	struct stat status;
	int fd = file_open_regular(path, 0, &status);
	struct known_file *known =
		fd < 0 ? NULL : parse_and_close(files, fd, path, &status, CONTENT_KALLSYMS);

	return known ? &known->kallsyms : NULL;
}

static struct known_file *parse_packed(struct files *files, const struct packed_file *file,
				       enum content content)
{
	return parse_once(files, (struct file_key){UINT64_MAX, (uintptr_t)file->held, content},
			  (struct location){file->entry.path, -1, file});
}

bool files_open_packed(struct files *files, const struct packed_file *file,
		       struct candidate *result)
{
	struct known_file *known = parse_packed(files, file, CONTENT_ELF);

	*result = (struct candidate){file->entry.path, .image = known ? &known->image : NULL};
	return known;
}

const struct kallsyms *files_packed_kallsyms(struct files *files, const struct packed_file *file)
{
	struct known_file *known = parse_packed(files, file, CONTENT_KALLSYMS);

	return known ? &known->kallsyms : NULL;
}

static struct known_file *parse_member(struct files *files, const struct shelved *file,
				       enum content content)
{
	return parse_once(files, (struct file_key){UINT64_MAX, (uintptr_t)file, content},
			  (struct location){file->path, -1, .member = file->content});
}

bool files_open_shelved(struct files *files, const struct shelved *file, struct candidate *result)
{
	if (!file->is_member)
		return files_open_image(files, file->path, result);

	struct known_file *known = parse_member(files, file, CONTENT_ELF);

	*result = (struct candidate){file->path, .image = known ? &known->image : NULL};
	return known;
}

const struct kallsyms *files_shelved_kallsyms(struct files *files, const struct shelved *file)
{
	if (!file->is_member)
		return files_kallsyms(files, file->path);

	struct known_file *known = parse_member(files, file, CONTENT_KALLSYMS);

	return known ? &known->kallsyms : NULL;
}

static u64 hash_of_id(enum packed_kind kind, const struct build_id *id)
{
	return hash_combine(hash_bytes(id->bytes, sizeof(id->bytes)), kind);
}

bool files_add_archive(struct files *files, const struct archive *archive)
{
	VECTOR_EACH(archive_files(archive), file)
		if (file->entry.id.size &&
		    !table_add(&files->packed_by_id, hash_of_id(file->entry.kind, &file->entry.id),
			       file))
			return false;
	return true;
}

static bool is_undamaged_and_like(const void *item, const void *key)
{
	const struct packed_file *file = item;
	const struct packed_entry *like = key;
	struct bytes content;

	/* Any other trouble is for the user of the file to meet. */
	return file->entry.kind == like->kind && build_id_equal(&file->entry.id, &like->id) &&
	       (packed_file_content(file, &content) || errno != EBADMSG);
}

const struct packed_file *files_packed_by_id(const struct files *files, enum packed_kind kind,
					     const struct build_id *id)
{
	return table_find(&files->packed_by_id, hash_of_id(kind, id), is_undamaged_and_like,
			  &(struct packed_entry){kind, .id = *id});
}

struct image *files_packed_companion(struct files *files, const struct build_id *id)
{
	const struct packed_file *file = files_packed_by_id(files, PACKED_DEBUG, id);
	struct candidate found;

	return file && files_open_packed(files, file, &found) ? found.image : NULL;
}

void files_note_companion(struct files *files, struct companion companion)
{
	pthread_mutex_lock(&files->lock);
	files_note_memory(files, VECTOR_PUSH(&files->companions, companion));
	pthread_mutex_unlock(&files->lock);
}

void image_load(struct files *files, struct image *image, bool looks_beside)
{
	if (once_begin(&image->loaded, &image->lock)) {
		image_find_debug_files(files, image, looks_beside);
		files_note_memory(
			files, elf_read_symbols(image->file, image->symbol_file, &image->symbols));
		once_end(&image->loaded, &image->lock);
	}
}
