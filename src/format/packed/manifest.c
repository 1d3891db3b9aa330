#include "format/packed/manifest.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/scan.h"
#include "base/table.h"

#define SIGNATURE "anyperf-pack "

static const char *const kind_names[PACKED_KINDS] = {"elf",	"debug",   "kallsyms",
						     "jit-map", "jitdump", "source"};

const char *packed_kind_name(enum packed_kind kind)
{
	return kind_names[kind];
}

bool packed_entries_match(const struct packed_entry *a, const struct packed_entry *b)
{
	return a->kind == b->kind && strcmp(a->path, b->path) == 0 &&
	       memcmp(&a->file, &b->file, sizeof(a->file)) == 0 && build_id_equal(&a->id, &b->id);
}

u64 packed_entry_hash(const struct packed_entry *entry)
{
	return hash_combine(hash_bytes(entry->path, strlen(entry->path)), entry->kind);
}

void packed_row(struct text *out, u64 size, const char *kind, const char *path, const char *remark)
{
	size_t start = out->length;

	if (size)
		text_size(out, (double)size);
	text_align(out, start, 12);
	text_printf(out, "  %-9s ", kind);
	text_escaped_string(out, path);
	text_printf(out, "%s\n", remark);
}

void manifest_begin(struct text *out)
{
	text_printf(out, SIGNATURE "%d\n", PACKED_VERSION);
}

static void put_path(struct text *out, const char *path)
{
	for (const u8 *at = (const u8 *)path; *at; at++) {
		if (*at <= ' ' || *at == '%' || *at > '~')
			text_printf(out, "%%%02x", *at);
		else
			text_char(out, (char)*at);
	}
}

void manifest_put(struct text *out, const struct packed_entry *entry)
{
	const struct file_id *file = &entry->file;

	text_printf(out, "%s %s %s ", kind_names[entry->kind], entry->member,
		    entry->verified ? "verified" : "given");
	text_hex_bytes(out, build_id_bytes(&entry->id));
	text_put(out, entry->id.size ? " " : "- ");
	text_printf(out, "%" PRIu32 ":%" PRIu32 ":%" PRIu64 ":%" PRIu64 " ", file->major,
		    file->minor, file->inode, file->generation);
	put_path(out, entry->path);
	text_char(out, '\n');
}

unsigned manifest_read_version(struct bytes *text)
{
	struct bytes line = bytes_take_until(text, '\n');
	unsigned version = 0;

	if (!bytes_start_with(line, SIGNATURE))
		return 0;
	for (size_t i = strlen(SIGNATURE); i < line.size && isdigit(line.data[i]); i++)
		version = MIN(10 * version + (line.data[i] - '0'), UINT16_MAX);
	return version;
}

static bool scan_hex_byte(const char **at, u8 *byte)
{
	if (!isxdigit((u8)(*at)[0]) || !isxdigit((u8)(*at)[1]))
		return false;
	*byte = (u8)strtoul((char[]){(*at)[0], (*at)[1], 0}, NULL, 16);
	*at += 2;
	return true;
}

static struct build_id read_id(const char *at)
{
	struct build_id id = {0};

	while (id.size < sizeof(id.bytes) && scan_hex_byte(&at, &id.bytes[id.size]))
		id.size++;
	return id;
}

static struct file_id read_file_id(const char *at)
{
	u64 parts[4] = {0};

	for (size_t i = 0; i < COUNT_OF(parts) && scan_unsigned(&at, &parts[i]); i++)
		scan_char(&at, ':');
	return (struct file_id){parts[2], parts[3], (u32)parts[0], (u32)parts[1]};
}

static char *decode_path(char *path)
{
	u8 *out = (u8 *)path;

	for (const char *at = path; *at; out++) {
		*out = (u8)*at++;
		if (*out == '%')
			scan_hex_byte(&at, out);
	}
	*out = 0;
	return path;
}

bool manifest_read_entry(struct bytes *text, struct arena *arena, struct packed_entry *entry)
{
	enum { KIND, MEMBER, TRUST, ID, FILE_ID, PATH, COLUMNS };
	char *line = arena_string(arena, bytes_take_until(text, '\n')), *columns[COLUMNS];

	*entry = (struct packed_entry){0};
	if (!line)
		return false;
	for (size_t i = 0; i < COLUMNS; i++)
		columns[i] = strsep(&line, " ");
	for (unsigned kind = 0; columns[PATH] && kind < PACKED_KINDS; kind++)
		if (strcmp(columns[KIND], kind_names[kind]) == 0)
			*entry = (struct packed_entry){
				kind,
				decode_path(columns[PATH]),
				read_file_id(columns[FILE_ID]),
				read_id(columns[ID]),
				strcmp(columns[TRUST], "verified") == 0,
				columns[MEMBER],
			};
	return true;
}
