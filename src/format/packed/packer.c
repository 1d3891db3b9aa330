#include "format/packed/packer.h"

#include <errno.h>

static bool matches_entry(const void *planned, const void *entry)
{
	return packed_entries_match(&((const struct planned_entry *)planned)->entry, entry);
}

static bool has_name(const void *member, const void *name)
{
	return strcmp(((const struct planned_member *)member)->name, name) == 0;
}

/* No name comes from the recording, so none can lead out of the folder that it is unzipped in. */
static void name_member(struct text *name, const struct packed_entry *entry,
			const struct planned_member *member, unsigned attempt)
{
	name->length = 0;
	text_printf(name, "%s/", packed_kind_name(entry->kind));
	if (entry->kind <= PACKED_DEBUG && entry->id.size > sizeof(u64))
		text_hex_bytes(name, build_id_bytes(&entry->id));
	else
		text_printf(name, "%08" PRIx32 "-%zu", member->crc, member->content.size);
	if (attempt)
		text_printf(name, ".%u", attempt);
}

static struct planned_member *add_member(struct packer *packer, struct planned_member member,
					 const char *name)
{
	member.name = arena_string(&packer->arena, bytes_of(name));

	struct planned_member *added = arena_copy(&packer->arena, &member, sizeof(member));

	return member.name && added && VECTOR_PUSH(&packer->members, added) &&
			       table_add(&packer->members_by_name, hash_bytes(name, strlen(name)),
					 added)
		       ? added
		       : NULL;
}

static struct planned_member *member_for(struct packer *packer, const struct packed_entry *entry,
					 struct bytes content)
{
	struct planned_member wanted = {NULL, content, zip_checksum(0, content)}, *found = NULL;
	struct text name = {0};

	for (unsigned attempt = 0; !found; attempt++) {
		name_member(&name, entry, &wanted, attempt);

		const char *string = text_string(&name);

		if (name.failed)
			break;
		found = table_find(&packer->members_by_name, hash_bytes(string, name.length),
				   has_name, string);
		if (!found) {
			found = add_member(packer, wanted, string);
			break;
		}
		if (!bytes_equal(found->content, content))
			found = NULL;
	}
	text_free(&name);
	return found;
}

struct error *packer_add(struct packer *packer, struct packed_entry entry, struct bytes content)
{
	u64 hash = packed_entry_hash(&entry);
	struct planned_entry *planned =
		table_find(&packer->entries_by_path, hash, matches_entry, &entry);

	if (planned &&
	    (entry.kind != PACKED_DEBUG || bytes_equal(planned->member->content, content)))
		return NULL;

	struct planned_member *member = member_for(packer, &entry, content);

	entry.path = arena_string(&packer->arena, bytes_of(entry.path));
	TRY_ALLOC(member && entry.path);
	if (planned)
		planned->member->users--;
	else
		TRY_ALLOC((planned = ARENA_NEW(&packer->arena, struct planned_entry)) &&
			  VECTOR_PUSH(&packer->entries, planned) &&
			  table_add(&packer->entries_by_path, hash, planned));
	member->users++;
	entry.member = member->name;
	*planned = (struct planned_entry){entry, member};
	return NULL;
}

static bool write_members(const struct packer *packer, struct zip_writer *zip,
			  struct bytes manifest)
{
	u32 crc = zip_checksum(0, manifest);

	if (!zip_add(zip, MANIFEST_NAME, manifest, crc))
		return false;
	VECTOR_EACH(&packer->members, member)
		if ((*member)->users &&
		    !zip_add(zip, (*member)->name, (*member)->content, (*member)->crc))
			return false;
	return zip_add(zip, MANIFEST_COPY_NAME, manifest, crc) && zip_finish(zip);
}

bool packer_write(const struct packer *packer, int fd, u64 offset)
{
	struct zip_writer zip = {fd, offset};
	struct text manifest = {0};

	manifest_begin(&manifest);
	VECTOR_EACH(&packer->entries, planned)
		manifest_put(&manifest, &(*planned)->entry);
	errno = ENOMEM;

	bool written = !manifest.failed && write_members(packer, &zip, text_bytes(&manifest));

	text_free(&zip.directory);
	text_free(&manifest);
	return written;
}

void packer_free(struct packer *packer)
{
	VECTOR_FREE(&packer->entries);
	VECTOR_FREE(&packer->members);
	table_free(&packer->entries_by_path);
	table_free(&packer->members_by_name);
	arena_free(&packer->arena);
}
