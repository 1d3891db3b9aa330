#include "format/jitdump.h"

#include "base/put.h"

enum { MAGIC = 0x4A695444, NEWEST_VERSION = 2, ARCH_TIMES = 1 };
enum { HEADER_SIZE = 40, HEADER_SIZE_AT = 8, PREFIX_SIZE = 16 };
enum { CLOSE_RECORD = 3, WRITE_BLOCK = 4096 };

u32 jitdump_pid_in_path(struct bytes path)
{
	if (!bytes_end_with(path, ".dump"))
		return 0;
	path.size -= strlen(".dump");

	u32 pid = 0;

	for (u32 unit = 1; path.size && unit < 1000000000; unit *= 10, path.size--) {
		u32 digit = (u32)path.data[path.size - 1] - '0';

		if (digit > 9)
			break;
		pid += digit * unit;
	}
	return bytes_end_with(path, "/jit-") ? pid : 0;
}

bool jitdump_open(struct jitdump *dump, struct bytes content)
{
	struct cursor header = cursor_over(content, content.size && content.data[0] == 'J');
	u32 magic = cursor_u32(&header), version = cursor_u32(&header), size = cursor_u32(&header);

	*dump = (struct jitdump){.elf_machine = cursor_u32(&header)};
	cursor_skip(&header, 4);
	dump->pid = cursor_u32(&header);
	cursor_skip(&header, 8); /* a time, which V8 takes from another clock than the records' */
	dump->has_arch_times = cursor_u64(&header) & ARCH_TIMES;
	cursor_skip(&header, (u64)size - HEADER_SIZE);
	dump->rest = header;
	dump->may_lack_a_block = content.size % WRITE_BLOCK == 0;
	return magic == MAGIC && version <= NEWEST_VERSION && !header.overrun;
}

bool jitdump_next_line(struct cursor *lines, struct jitdump_line *line)
{
	line->address = cursor_u64(lines);
	line->line = cursor_u32(lines);
	cursor_skip(lines, 4); /* a column */
	line->file = cursor_string(lines);
	if (strcmp(line->file, "\xff") == 0)
		line->file = NULL;
	return !lines->overrun;
}

static void parse_code(struct cursor *body, struct jitdump_record *record)
{
	record->pid = cursor_u32(body);
	/* The thread and the vma; for a move also the old address, which its index implies. */
	cursor_skip(body, record->kind == JITDUMP_MOVE ? 20 : 12);
	record->address = cursor_u64(body);
	record->size = cursor_u64(body);
	record->index = cursor_u64(body);
	if (record->kind == JITDUMP_MOVE)
		return;
	record->name = cursor_string(body);
	/* As in perf, any padding is taken to lie before the code. */
	if (record->size <= cursor_left(body))
		record->code = (struct bytes){body->end - record->size, (size_t)record->size};
}

static void parse_lines(struct cursor *body, struct jitdump_record *record)
{
	struct jitdump_line line;

	record->address = cursor_u64(body);

	u64 count = cursor_u64(body);
	const u8 *first = body->at;

	while (count && jitdump_next_line(body, &line))
		count--;
	record->lines = (struct bytes){first, (size_t)(body->at - first)};
}

/* Against the specification, perf and the runtimes put .eh_frame_hdr last. */
static void parse_unwinding(struct cursor *body, struct jitdump_record *record)
{
	u64 size = cursor_u64(body), header_size = cursor_u64(body);

	cursor_skip(body, 8); /* how much of it is mapped */
	record->eh_frame = cursor_bytes(body, size);
	record->eh_frame.size -= (size_t)MIN(record->eh_frame.size, header_size);
}

bool jitdump_next(struct jitdump *dump, struct jitdump_record *record)
{
	struct cursor *rest = &dump->rest;

	while (cursor_left(rest)) {
		u32 kind = cursor_u32(rest), size = cursor_u32(rest);
		u64 time = cursor_u64(rest);
		struct bytes fields = cursor_bytes(rest, (u64)size - PREFIX_SIZE);
		struct cursor body = cursor_over(fields, rest->big_endian);

		dump->may_lack_a_block &= kind != CLOSE_RECORD;
		*record = (struct jitdump_record){(enum jitdump_kind)kind, time};
		if (kind == JITDUMP_LOAD || kind == JITDUMP_MOVE)
			parse_code(&body, record);
		else if (kind == JITDUMP_LINES)
			parse_lines(&body, record);
		else if (kind == JITDUMP_UNWINDING)
			parse_unwinding(&body, record);
		else
			continue;
		dump->last_time = MAX(dump->last_time, time);
		record->fields = (struct bytes){fields.data, (size_t)(body.at - fields.data)};
		if (!body.overrun)
			return true;
		/* Lines can be done without. After lost code, no address is certain. */
		if (kind == JITDUMP_LOAD || kind == JITDUMP_MOVE)
			cursor_fail(rest);
	}
	/* A killed runtime's last block may happen to end with a record. Few runtimes say when they
	 * close. */
	if (dump->may_lack_a_block)
		cursor_fail(rest);
	return false;
}

static void put_prefix(struct text *out, u32 kind, u64 body_size, u64 time, bool big_endian)
{
	put_sized(out, kind, 4, big_endian);
	put_sized(out, PREFIX_SIZE + body_size, 4, big_endian);
	put_sized(out, time, 8, big_endian);
}

void jitdump_copy(struct text *out, struct bytes content)
{
	struct jitdump dump;
	struct jitdump_record record;

	if (!jitdump_open(&dump, content))
		return;

	bool big_endian = dump.rest.big_endian;

	text_add(out, content.data, HEADER_SIZE_AT);
	put_sized(out, HEADER_SIZE, 4, big_endian);
	text_add(out, content.data + HEADER_SIZE_AT + 4, HEADER_SIZE - HEADER_SIZE_AT - 4);
	while (jitdump_next(&dump, &record)) {
		put_prefix(out, record.kind, record.fields.size + record.code.size, record.time,
			   big_endian);
		text_add(out, record.fields.data, record.fields.size);
		if (record.code.size)
			text_add(out, record.code.data, record.code.size);
	}
	/* A dump that was cut stays so: what happened after this time is not known. */
	if (dump.rest.overrun)
		put_prefix(out, JITDUMP_LOAD, 1, dump.last_time, big_endian);
	else if (out->length % WRITE_BLOCK == 0)
		put_prefix(out, CLOSE_RECORD, 0, dump.last_time, big_endian);
}
