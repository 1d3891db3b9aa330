#include "format/packed/archive.h"

#include <errno.h>
#include <pthread.h>

#include "base/file.h"

enum member_state { UNCHECKED, WHOLE, DAMAGED };

struct held_member {
	struct zip_member place;
	pthread_mutex_t lock;
	enum member_state state;
	struct bytes content;
};

struct archive {
	int fd;
	const char *label;
	u64 end;
	bool has_end;
	unsigned version; /* 0 if no manifest can be read */
	struct arena arena;
	VECTOR(struct held_member) members;
	struct table members_by_name;
	struct packed_files files;
	struct table files_by_path;
	size_t lost_manifests;
};

/* A piece at a time, so that what nobody looks at afterwards takes no memory. */
static bool has_its_checksum(const struct archive *archive, const struct zip_member *place)
{
	u32 crc = 0;

	for (u64 done = 0; done < place->size; done += MIB(2)) {
		struct bytes piece;

		if (!file_map(archive->fd, place->offset + done, MIN(place->size - done, MIB(2)),
			      &piece))
			return false;
		crc = zip_checksum(crc, piece);
		file_unmap(piece);
	}
	errno = EBADMSG;
	return crc == place->crc;
}

static bool member_content(const struct archive *archive, struct held_member *held,
			   struct bytes *content)
{
	errno = EBADMSG;
	if (!held)
		return false;
	pthread_mutex_lock(&held->lock);
	if (held->state == UNCHECKED) {
		if (has_its_checksum(archive, &held->place) &&
		    file_map(archive->fd, held->place.offset, held->place.size, &held->content))
			held->state = WHOLE;
		else if (errno == EBADMSG)
			held->state = DAMAGED;
	}

	bool whole = held->state == WHOLE;

	*content = held->content;
	pthread_mutex_unlock(&held->lock);
	return whole;
}

bool packed_file_content(const struct packed_file *file, struct bytes *content)
{
	return member_content(file->archive, file->held, content);
}

u64 packed_file_size(const struct packed_file *file)
{
	return file->held ? file->held->place.size : 0;
}

void packed_file_describe(const struct packed_file *file, struct text *text)
{
	text_printf(text, "%s(%s)", file->archive->label, file->entry.member);
}

static bool has_name(const void *held, const void *name)
{
	return strcmp(((const struct held_member *)held)->place.name, name) == 0;
}

static struct held_member *member_named(const struct archive *archive, const char *name)
{
	return table_find(&archive->members_by_name, hash_bytes(name, strlen(name)), has_name,
			  name);
}

static struct error *hold_members(struct archive *archive, const struct zip_listing *listing)
{
	archive->has_end = listing->has_end;
	TRY_ALLOC(VECTOR_RESERVE(&archive->members, listing->count));
	VECTOR_EACH(listing, place) {
		struct held_member *held = &archive->members.items[archive->members.count];

		if (member_named(archive, place->name))
			continue;
		*held = (struct held_member){*place, PTHREAD_MUTEX_INITIALIZER};
		archive->members.count++;
		TRY_ALLOC(table_add(&archive->members_by_name,
				    hash_bytes(place->name, strlen(place->name)), held));
	}
	return NULL;
}

static struct error *read_entries(struct archive *archive, struct bytes text)
{
	while (text.size) {
		struct packed_file file = {.archive = archive};

		TRY_ALLOC(manifest_read_entry(&text, &archive->arena, &file.entry));
		if (!file.entry.member)
			continue;
		file.held = member_named(archive, file.entry.member);
		TRY_ALLOC(VECTOR_PUSH(&archive->files, file));
	}
	VECTOR_EACH(&archive->files, file)
		TRY_ALLOC(
			table_add(&archive->files_by_path, packed_entry_hash(&file->entry), file));
	return NULL;
}

static struct error *read_manifest(struct archive *archive)
{
	static const char *const names[] = {MANIFEST_NAME, MANIFEST_COPY_NAME};

	for (; archive->lost_manifests < COUNT_OF(names); archive->lost_manifests++) {
		struct bytes content;

		if (!member_content(archive, member_named(archive, names[archive->lost_manifests]),
				    &content)) {
			if (errno != EBADMSG)
				return error_from_errno("cannot read the list of its packed files");
			continue;
		}

		archive->version = manifest_read_version(&content);
		return archive->version == PACKED_VERSION ? read_entries(archive, content) : NULL;
	}
	return NULL;
}

/* Where the first member is cut, its header is all that shows an archive. */
static bool begins_like_one(int fd, u64 start)
{
	u8 magic[4];
	ssize_t size = file_read_at(fd, magic, sizeof(magic), start);

	return size > 0 && memcmp(magic, "PK\3\4", (size_t)size) == 0;
}

struct error *archive_open(int fd, u64 start, u64 end, const char *label, struct archive **result)
{
	struct zip_listing listing = {0};

	*result = NULL;
	if (start >= end)
		return NULL;

	struct archive *archive = calloc(1, sizeof(*archive));

	TRY_ALLOC(archive);
	*archive = (struct archive){fd, label, end};

	struct error *error = zip_list(fd, start, end, &archive->arena, &listing);

	if (!error)
		error = hold_members(archive, &listing);
	if (!error)
		error = read_manifest(archive);
	VECTOR_FREE(&listing);
	if (error || !(archive->version || begins_like_one(fd, start)))
		archive_close(archive);
	else
		*result = archive;
	return error;
}

void archive_close(struct archive *archive)
{
	if (!archive)
		return;
	VECTOR_EACH(&archive->members, held)
		file_unmap(held->content);
	VECTOR_FREE(&archive->members);
	VECTOR_FREE(&archive->files);
	table_free(&archive->members_by_name);
	table_free(&archive->files_by_path);
	arena_free(&archive->arena);
	free(archive);
}

const struct packed_files *archive_files(const struct archive *archive)
{
	static const struct packed_files none;

	return archive ? &archive->files : &none;
}

struct wanted {
	const struct packed_entry *like;
	table_matches *accepts;
};

static bool is_wanted(const void *item, const void *key)
{
	const struct packed_entry *entry = &((const struct packed_file *)item)->entry;
	const struct wanted *wanted = key;

	return entry->kind == wanted->like->kind && strcmp(entry->path, wanted->like->path) == 0 &&
	       (!wanted->accepts || wanted->accepts(entry, wanted->like));
}

const struct packed_file *archive_find(const struct archive *archive,
				       const struct packed_entry *like, table_matches *accepts)
{
	return archive ? table_find(&archive->files_by_path, packed_entry_hash(like), is_wanted,
				    &(struct wanted){like, accepts})
		       : NULL;
}

bool archive_is_too_new(const struct archive *archive)
{
	return archive && archive->version > PACKED_VERSION;
}

static void note_damage(const struct archive *archive, struct notes *notes)
{
	const struct packed_file *first = NULL;
	size_t lost = 0;

	VECTOR_EACH(&archive->files, file)
		if ((!file->held || file->held->state == DAMAGED) && !lost++)
			first = file;
	if (!archive->has_end)
		notes_add(notes,
			  "%s: cut short among its packed files: the file ends at offset %" PRIu64,
			  archive->label, archive->end);
	else if (archive->lost_manifests || !archive->version)
		notes_add(notes, "%s: the list of its packed files is damaged; %s", archive->label,
			  archive->version ? "read the copy" : "none can be used");
	if (lost == 1)
		notes_add(notes, "%s: the packed %s file for %s is damaged", archive->label,
			  packed_kind_name(first->entry.kind), first->entry.path);
	else if (lost)
		notes_add(notes, "%s: %zu packed files are damaged, the first for %s",
			  archive->label, lost, first->entry.path);
	notes->damaged |= !archive->has_end || archive->lost_manifests || !archive->version || lost;
}

void archive_add_notes(const struct archive *archive, struct notes *notes)
{
	if (archive_is_too_new(archive))
		notes_add(notes,
			  "%s: its packed files have format version %u, and need a newer anyperf",
			  archive->label, archive->version);
	else if (archive)
		note_damage(archive, notes);
}
