#include "binary/dwarf/lines.h"

enum { EXTENDED_OPCODE = 0 };

/* Rows for one stretch of code, in the order of their addresses. */
struct sequence {
	u64 start, end;
	size_t first_row, row_count;
	const struct sequence *previous;
};

struct program {
	struct lines *lines;
	struct code_bounds code;
	struct encoding encoding;
	u8 instruction_size, line_range, opcode_base;
	int8_t line_base;
	const u8 *operand_counts; /* of the standard opcodes, from 1 */
	const struct sequence *last;
};

/* The state of the machine that runs a program. */
struct position {
	u64 address;
	u32 file, line;
	u64 sequence_start;
	size_t first_row;
};

/* Before version 5, both lists end with an empty name, and count from 1. */
static bool read_old_paths(struct cursor *header, struct line_paths *paths, bool are_files)
{
	struct line_path path = {0};

	do {
		if (!VECTOR_PUSH(paths, path))
			return false;
		path.name = (struct value){VALUE_STRING, .string = cursor_string(header)};
		if (are_files && *path.name.string) {
			path.directory = cursor_varint(header);
			cursor_varint(header); /* time */
			cursor_varint(header); /* size */
		}
	} while (*path.name.string);
	return true;
}

static bool read_paths(struct cursor *header, const struct encoding *encoding,
		       struct line_paths *paths)
{
	u8 column_count = cursor_u8(header);
	struct cursor all_columns = *header;

	for (int i = 0; i < 2 * column_count; i++)
		cursor_varint(header);
	for (size_t left = cursor_count(header, cursor_varint(header), 1); left; left--) {
		struct cursor columns = all_columns;
		struct line_path path = {0};

		for (int i = 0; i < column_count; i++) {
			u64 content = cursor_varint(&columns);
			u64 form = cursor_varint(&columns);
			const u8 *start = header->at;
			struct value value = form_read(header, form, encoding);

			if (content == DW_LNCT_path)
				path.name = value;
			else if (content == DW_LNCT_directory_index)
				path.directory = value.number;
			else if (content == DW_LNCT_MD5 && form == DW_FORM_data16 &&
				 !header->overrun)
				path.checksum = start;
		}
		if (!VECTOR_PUSH(paths, path))
			return false;
	}
	return true;
}

/* Leaves `table` at the program, or empty if that cannot be run. False when memory runs out. */
static bool read_header(struct cursor *table, struct program *program)
{
	struct encoding *encoding = &program->encoding;
	struct lines *lines = program->lines;

	encoding->version = cursor_u16(table);
	if (encoding->version >= 5)
		cursor_skip(table, 2); /* the sizes of addresses and segments */

	struct cursor header = cursor_over(
		cursor_bytes(table, cursor_sized(table, encoding->offset_size)), table->big_endian);

	program->instruction_size = cursor_u8(&header);
	cursor_skip(&header, encoding->version >= 4 ? 2 : 1); /* about bundles and statements */
	program->line_base = (int8_t)cursor_u8(&header);
	program->line_range = cursor_u8(&header);
	program->opcode_base = cursor_u8(&header);
	program->operand_counts = cursor_bytes(&header, (u64)program->opcode_base - 1).data;
	if (header.overrun || !program->line_range || encoding->version < 2 ||
	    encoding->version > 5) {
		cursor_fail(table);
		return true;
	}
	if (encoding->version < 5)
		return read_old_paths(&header, &lines->directories, false) &&
		       read_old_paths(&header, &lines->files, true);
	return read_paths(&header, encoding, &lines->directories) &&
	       read_paths(&header, encoding, &lines->files);
}

/* Of several rows at one address the last counts, and a row that tells nothing new is left out. */
static inline bool add_row(struct lines *lines, struct position *at)
{
	if (lines->rows.count == at->first_row)
		at->sequence_start = at->address;

	struct line_row row = {(u32)(at->address - at->sequence_start), at->file, at->line};

	if (lines->rows.count > at->first_row) {
		struct line_row *last = &VECTOR_LAST(&lines->rows);

		if (last->offset == row.offset)
			*last = row;
		if (last->offset > row.offset || (last->line == row.line && last->file == row.file))
			return true;
	}
	return VECTOR_PUSH(&lines->rows, row);
}

static bool end_sequence(struct program *program, const struct position *at)
{
	struct lines *lines = program->lines;
	struct sequence sequence = {at->sequence_start, at->address, at->first_row,
				    lines->rows.count - at->first_row, program->last};

	if (!sequence.row_count || sequence.end <= sequence.start ||
	    !is_code_address(program->code, sequence.start)) {
		lines->rows.count = at->first_row;
		return true;
	}
	program->last = arena_copy(&lines->sequences.arena, &sequence, sizeof(sequence));
	return program->last;
}

static bool run_extended(struct program *program, struct cursor *code, struct position *at)
{
	struct cursor operands =
		cursor_over(cursor_bytes(code, cursor_varint(code)), code->big_endian);
	u8 opcode = cursor_u8(&operands);

	if (opcode == DW_LNE_set_address)
		at->address = cursor_sized(&operands, cursor_left(&operands) == 4 ? 4 : 8);
	if (opcode != DW_LNE_end_sequence)
		return true;

	bool ok = end_sequence(program, at);

	*at = (struct position){.file = 1, .line = 1, .first_row = program->lines->rows.count};
	return ok;
}

static inline void run_standard(const struct program *program, u8 opcode, struct cursor *code,
				struct position *at)
{
	switch (opcode) {
	case DW_LNS_advance_pc:
		at->address += cursor_varint(code) * program->instruction_size;
		break;
	case DW_LNS_advance_line:
		at->line += (u32)cursor_signed_varint(code);
		break;
	case DW_LNS_set_file:
		at->file = (u32)cursor_varint(code);
		break;
	case DW_LNS_const_add_pc:
		at->address += (u64)((UINT8_MAX - program->opcode_base) / program->line_range) *
			       program->instruction_size;
		break;
	case DW_LNS_fixed_advance_pc:
		at->address += cursor_u16(code);
		break;
	default:
		for (u8 left = program->operand_counts[opcode - 1]; left; left--)
			cursor_varint(code);
	}
}

static bool run(struct program *program, struct cursor code)
{
	struct position at = {.file = 1, .line = 1};
	bool ok = true;

	while (ok && cursor_left(&code)) {
		u8 opcode = cursor_u8(&code);

		if (opcode >= program->opcode_base) {
			u8 special = opcode - program->opcode_base;

			at.address +=
				(u64)(special / program->line_range) * program->instruction_size;
			at.line += (u32)(program->line_base + special % program->line_range);
			ok = add_row(program->lines, &at);
		} else if (opcode == DW_LNS_copy) {
			ok = add_row(program->lines, &at);
		} else if (opcode == EXTENDED_OPCODE) {
			ok = run_extended(program, &code, &at);
		} else {
			run_standard(program, opcode, &code, &at);
		}
	}
	return ok;
}

/* Where a linker has folded equal functions into one, the first is the one that it kept. */
static bool index_sequences(struct symbols *map, const struct sequence *last)
{
	for (const struct sequence *sequence = last; sequence; sequence = sequence->previous)
		if (!symbols_add_item(map, sequence->start, sequence->end - sequence->start,
				      sequence))
			return false;
	return symbols_finish_as_log(map);
}

void lines_read(struct lines *lines, const struct unit *unit, struct code_bounds code)
{
	struct program program = {lines, code, unit->encoding};
	struct entry root;

	*lines = (struct lines){unit};
	if (!unit_read_root(unit, &root))
		return;
	lines->working_directory = root.directory;

	struct cursor section = unit_table(unit, LINE_TABLE);
	struct cursor table = take_contribution(&section, &program.encoding.offset_size);

	if (!files_note_memory(unit->file->files,
			       read_header(&table, &program) && run(&program, table) &&
				       index_sequences(&lines->sequences, program.last)))
		lines_free(lines);
}

void lines_free(struct lines *lines)
{
	VECTOR_FREE(&lines->directories);
	VECTOR_FREE(&lines->files);
	VECTOR_FREE(&lines->rows);
	symbols_free(&lines->sequences);
}

const struct line_row *lines_find(const struct lines *lines, u64 address)
{
	const struct sequence *sequence = symbols_find_item(&lines->sequences, address);

	if (!sequence)
		return NULL;

	const struct line_row *row = &lines->rows.items[sequence->first_row];
	u64 offset = address - sequence->start;

	for (size_t count = sequence->row_count; count > 1; count -= count / 2)
		row += row[count / 2].offset <= offset ? count / 2 : 0;
	return row;
}

/* An absolute part replaces those before it. */
static void add_part(struct text *text, size_t start, const char *part)
{
	if (!part || !*part)
		return;
	if (*part == '/')
		text->length = start;
	if (text->length > start && text->data[text->length - 1] != '/')
		text_char(text, '/');
	text_put(text, part);
}

void text_line_file(struct text *text, const struct lines *lines, size_t file)
{
	const struct line_path *path = &lines->files.items[file];
	const char *name = unit_string(lines->unit, path->name);
	const char *directory =
		path->directory < lines->directories.count
			? unit_string(lines->unit, lines->directories.items[path->directory].name)
			: NULL;
	size_t start = text->length;

	if (!name)
		return;
	/* Since version 5, the first directory is the working directory itself. */
	if (path->directory || !directory)
		add_part(text, start, unit_string(lines->unit, lines->working_directory));
	add_part(text, start, directory);
	add_part(text, start, name);
}
