#include "binary/search/shelf.h"

#include <ctype.h>
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/search/tarball.h"

void shelf_init(struct shelf *shelf)
{
	*shelf = (struct shelf){.spill = -1};
	pthread_mutex_init(&shelf->lock, NULL);
}

void shelf_free(struct shelf *shelf)
{
	struct shelved *first;

	TABLE_EACH(&shelf->by_key, first)
		for (const struct shelved *file = first; file; file = file->next)
			file_unmap(file->content);
	if (shelf->spill >= 0)
		close(shelf->spill);
	VECTOR_FREE(&shelf->roots);
	table_free(&shelf->by_key);
	arena_free(&shelf->arena);
	text_free(&shelf->notes.lines);
	pthread_mutex_destroy(&shelf->lock);
}

/* Keys. */

static u64 hash_of(const struct shelf_key *key)
{
	return hash_combine(hash_bytes(key->id.bytes, sizeof(key->id.bytes)) + key->name_hash,
			    key->kind);
}

/* The kernel does not tell '-' from '_' in a module's name. */
static struct shelf_key module_key(const char *path)
{
	struct shelf_key key = {SHELVED_MODULE};

	for (const char *at = basename(path); *at && *at != '.'; at++)
		if (*at != '[' && *at != ']')
			key.name_hash = hash_combine(key.name_hash, *at == '-' ? '_' : (u8)*at);
	return key;
}

/* In perf's cache, a file lies in a folder "ID", which .build-id/ links to as "I/D". */
static struct build_id id_of_folder(const char *path)
{
	struct build_id id = {0};
	const char *end = basename(path), *start;
	size_t digits = 0;

	if (end == path)
		return id;
	for (start = --end; start > path && isxdigit((u8)start[-1]);)
		start--;
	if (bytes_end_with((struct bytes){(const u8 *)path, (size_t)MAX(start - path - 3, 0)},
			   ".build-id/"))
		start -= 3;
	for (; start < end && digits < 2 * sizeof(id.bytes); start++) {
		if (*start == '/')
			continue;

		unsigned long value = strtoul((char[]){*start, 0}, NULL, 16);

		id.bytes[digits / 2] |= (u8)(digits % 2 ? value : value << 4);
		digits++;
	}
	return build_id_from((struct bytes){id.bytes, digits >= 16 ? digits / 2 : 0});
}

static bool is_key(const struct shelf_key *key)
{
	return key->id.size || key->kind == SHELVED_MODULE;
}

/* For the files that are not plain ELF. perf's cache keeps a compressed module as it is. */
static struct shelf_key key_by_name(const char *path)
{
	struct bytes name = bytes_of(basename(path));

	if (bytes_equal(name, bytes_of("kallsyms")))
		return (struct shelf_key){SHELVED_KALLSYMS, id_of_folder(path)};
	if (bytes_equal(name, bytes_of("elf")))
		return (struct shelf_key){SHELVED_ELF, id_of_folder(path)};
	if (bytes_end_with(name, ".ko.xz") || bytes_end_with(name, ".ko.zst") ||
	    bytes_end_with(name, ".ko.gz"))
		return module_key(path);
	return (struct shelf_key){0};
}

static struct shelf_key key_of(const char *path, int fd, u64 start)
{
	struct shelf_key key = {SHELVED_ELF, build_id_of_file(fd, start)};

	return is_key(&key) ? key : key_by_name(path);
}

static struct shelf_key key_of_file(const char *path)
{
	struct stat status;
	struct shelf_key key = {0};
	int fd = file_open_regular(path, 0, &status);

	/* A link may lead into /proc, where files have no size and a read can take data away. */
	if (fd >= 0 && status.st_size)
		key = key_of(path, fd, 0);
	if (fd >= 0)
		close(fd);
	return key;
}

/* Indexing. */

static struct error *put(struct shelf *shelf, struct shelved file)
{
	u64 hash = hash_of(&file.key);
	struct shelved *first = table_find(&shelf->by_key, hash, NULL, NULL);
	struct shelved *copy = arena_copy(&shelf->arena, &file, sizeof(file));

	TRY_ALLOC(copy && file.path && (first || table_add(&shelf->by_key, hash, copy)));
	if (first)
		first->last->next = copy;
	(first ? first : copy)->last = copy;
	return NULL;
}

static struct error *index_file(struct shelf *shelf, const char *path)
{
	struct shelf_key key = key_of_file(path);

	return is_key(&key)
		       ? put(shelf,
			     (struct shelved){key, arena_string(&shelf->arena, bytes_of(path))})
		       : NULL;
}

static int is_not_dots(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool is_kernel_interface(const char *folder)
{
	struct statfs system;

	return statfs(folder, &system) == 0 &&
	       (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

/* Links to folders are not followed: they loop, and in a sysroot they lead out of it. */
static bool is_real_folder(const struct dirent *entry, const char *path)
{
	struct stat status;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_DIR;
	return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Not by fts: in a 32-bit glibc, even fts64 ends a folder at the first 64-bit inode or offset. */
static struct error *index_folder(struct shelf *shelf, const char *folder)
{
	if (is_kernel_interface(folder))
		return NULL;

	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_not_dots, versionsort);
	struct error *error = count < 0 && errno == ENOMEM ? error_no_memory() : NULL;
	const char *slash = bytes_end_with(bytes_of(folder), "/") ? "" : "/";

	for (int i = 0; i < count; i++) {
		char *path;

		if (!error && asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) < 0)
			error = error_no_memory();
		if (!error) {
			error = is_real_folder(entries[i], path) ? index_folder(shelf, path)
								 : index_file(shelf, path);
			free(path);
		}
		free(entries[i]);
	}
	free(entries);
	return error;
}

static struct error *spill_member(struct shelf *shelf, struct tarball *tarball, struct bytes piece,
				  struct shelved *member)
{
	if (shelf->spill < 0)
		shelf->spill = file_open_temporary();
	member->offset = round_up(shelf->spilled, sizeof(u64));
	if (shelf->spill < 0 || ftruncate(shelf->spill, (off_t)member->offset) < 0 ||
	    lseek(shelf->spill, 0, SEEK_END) < 0)
		return error_from_errno("cannot make a temporary file");
	while (piece.size) {
		if (!file_write(shelf->spill, piece.data, piece.size))
			return error_from_errno("cannot write a temporary file");
		member->size += piece.size;
		TRY(tarball_read(tarball, &piece));
	}
	return NULL;
}

static struct error *index_member(struct shelf *shelf, struct tarball *tarball, const char *path,
				  const char *name)
{
	struct shelved member = {key_by_name(name), .is_member = true};
	struct bytes piece;

	TRY(tarball_read(tarball, &piece));
	if (!piece.size || (!is_key(&member.key) && !bytes_start_with(piece, ELFMAG)))
		return NULL;
	TRY(spill_member(shelf, tarball, piece, &member));
	member.key = key_of(name, shelf->spill, member.offset);
	if (!is_key(&member.key))
		return NULL;
	shelf->spilled = member.offset + member.size;
	member.path = arena_printf(&shelf->arena, "%s(%s)", path, name);
	return put(shelf, member);
}

static struct error *index_tarball(struct shelf *shelf, const char *path)
{
	struct tarball *tarball;
	struct error *error;
	const char *name;

	TRY(tarball_open(path, &tarball));
	while (!(error = tarball_next(tarball, &name)) && name &&
	       !(error = index_member(shelf, tarball, path, name)))
		;
	tarball_close(tarball);
	return error;
}

/* What was read before a failure stays. */
static void index_root(struct shelf *shelf, const struct shelf_root *root)
{
	struct error *error;

	if (root->kind == ROOT_TARBALL)
		error = index_tarball(shelf, root->path);
	else if (root->kind == ROOT_FOLDER)
		error = index_folder(shelf, root->path);
	else
		error = index_file(shelf, root->path);
	if (error && error->kind == ERROR_NO_MEMORY)
		shelf->out_of_memory = true;
	else if (error)
		notes_add(&shelf->notes, "%s was not read to its end: %s", root->path,
			  error->message);
	error_free(error);
}

static const struct shelved *find(struct shelf *shelf, struct shelf_key key)
{
	if (!shelf->roots.count || !is_key(&key))
		return NULL;
	pthread_mutex_lock(&shelf->lock);
	while (shelf->indexed < shelf->roots.count)
		index_root(shelf, &shelf->roots.items[shelf->indexed++]);

	struct shelved *first = table_find(&shelf->by_key, hash_of(&key), NULL, NULL);

	for (struct shelved *file = first; file; file = file->next)
		if (file->is_member && !file->content.data &&
		    !file_map(shelf->spill, file->offset, file->size, &file->content))
			shelf->out_of_memory = true;
	pthread_mutex_unlock(&shelf->lock);
	return first;
}

const struct shelved *shelf_find(struct shelf *shelf, enum shelved_kind kind,
				 const struct build_id *id)
{
	return find(shelf, (struct shelf_key){kind, *id});
}

const struct shelved *shelf_find_module(struct shelf *shelf, const char *path)
{
	return find(shelf, module_key(path));
}

/* Roots. */

static struct error *classify(struct shelf_root *root)
{
	struct stat status;
	struct tarball *tarball;
	char magic[SELFMAG + 1] = "";

	if (stat(root->path, &status) < 0 ||
	    access(root->path, S_ISDIR(status.st_mode) ? R_OK | X_OK : R_OK) < 0)
		return error_new(ERROR_FAILED, "%s", strerror(errno));
	if (S_ISDIR(status.st_mode))
		return NULL;

	struct shelf_key key = key_of_file(root->path);
	int fd = file_open_regular(root->path, 0, &status);

	if (fd < 0)
		return error_new(ERROR_FAILED, "not a folder or a regular file");
	file_read_at(fd, magic, SELFMAG, 0);
	close(fd);
	root->kind = is_key(&key) ? ROOT_FILE : ROOT_TARBALL;
	if (root->kind == ROOT_FILE)
		return NULL;
	if (strcmp(magic, ELFMAG) == 0)
		return error_new(ERROR_FAILED, "it has no build id to be matched by; use --symfs");
	TRY(tarball_open(root->path, &tarball));
	tarball_close(tarball);
	return NULL;
}

struct error *shelf_add(struct shelf *shelf, const char *path)
{
	struct shelf_root root = {path, ROOT_FOLDER};

	TRY(classify(&root));
	TRY_ALLOC(VECTOR_PUSH(&shelf->roots, root));
	return NULL;
}

static bool is_file(const char *path, const struct stat *file)
{
	struct stat status;

	return stat(path, &status) == 0 && file_is_same(&status, file);
}

static bool has_root(const struct shelf *shelf, const struct stat *file)
{
	VECTOR_EACH(&shelf->roots, root)
		if (is_file(root->path, file))
			return true;
	return false;
}

struct error *shelf_add_beside(struct shelf *shelf, const struct shelf *given,
			       const char *recording)
{
	struct shelf_root root = {arena_printf(&shelf->arena, "%s" PERF_ARCHIVE_ENDING, recording),
				  ROOT_TARBALL};
	struct stat status;

	TRY_ALLOC(root.path);
	if (stat(root.path, &status) < 0 || !S_ISREG(status.st_mode) || has_root(shelf, &status) ||
	    has_root(given, &status))
		return NULL;
	TRY_ALLOC(VECTOR_PUSH(&shelf->roots, root));
	return NULL;
}

bool shelf_would_take(const char *folder, const char *path)
{
	struct shelf shelf;
	struct stat status;
	bool found = false;

	shelf_init(&shelf);
	if (stat(path, &status) == 0 &&
	    VECTOR_PUSH(&shelf.roots, (struct shelf_root){folder, ROOT_FOLDER}))
		for (const struct shelved *file = find(&shelf, key_of_file(path)); file && !found;
		     file = file->next)
			found = is_file(file->path, &status);
	shelf_free(&shelf);
	return found;
}
