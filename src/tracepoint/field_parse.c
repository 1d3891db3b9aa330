/* Lines such as "field:char comm[16];  offset:8;  size:16;  signed:0;". */
#include "tracepoint/field.h"

enum { MAX_FIELDS = 1024, MAX_NAME_LENGTH = 256 };

struct declaration {
	struct bytes type, name;
	enum field_place place;
	u64 length; /* of an array, if a plain number gives it */
	bool is_array, is_pointer;
};

static u64 take_array_length(struct lexer *lexer)
{
	struct token first = lexer->token;
	size_t count = 0;
	u64 length;

	for (; lexer->token.kind != TOKEN_END && !lexer_accept(lexer, "]"); count++)
		lexer_take(lexer);
	return count == 1 && take_number(&first.text, &length) ? length : 0;
}

static struct declaration parse_declaration(struct bytes text)
{
	struct lexer lexer = lexer_over(text);
	struct declaration result = {0};

	if (lexer_accept(&lexer, "__data_loc"))
		result.place = FIELD_DATA_LOC;
	else if (lexer_accept(&lexer, "__rel_loc"))
		result.place = FIELD_REL_LOC;

	struct bytes all = lexer_rest(&lexer);

	while (lexer.token.kind != TOKEN_END) {
		struct token token = lexer_take(&lexer);

		if (token.kind == TOKEN_WORD) {
			result.name = token.text;
			result.type = bytes_before(all, (u64)(token.text.data - all.data));
		} else if (word_is(token.text, "[")) {
			result.is_array = true;
			result.length = take_array_length(&lexer);
		} else if (word_is(token.text, "*")) {
			result.is_pointer = true;
		}
	}
	return result;
}

static bool take_property(struct lexer *lexer, const char *name, u64 *value)
{
	if (!lexer_accept(lexer, name) || !lexer_accept(lexer, ":"))
		return false;

	struct bytes digits = lexer_take(lexer).text;

	lexer_accept(lexer, ";");
	return take_number(&digits, value) && *value <= INT32_MAX;
}

/* The kernel keeps many addresses in an unsigned long, so that only the name tells. */
static bool names_kernel_code(struct bytes name)
{
	return word_is_among(name, "ip parent_ip call_site caller func function");
}

bool trace_field_points_to_code(const struct trace_field *field)
{
	return names_kernel_code(bytes_of(field->name));
}

static bool names_an_address(struct bytes name)
{
	return names_kernel_code(name) || word_is(name, "__probe_func") ||
	       bytes_end_with(name, "_ip") || bytes_end_with(name, "addr") ||
	       bytes_end_with(name, "address");
}

static bool is_of_char(struct bytes type)
{
	struct lexer lexer = lexer_over(type);

	lexer_accept(&lexer, "const");
	return lexer_accept(&lexer, "char");
}

static bool holds_text(const struct declaration *declaration)
{
	/* Linux 2.6.31 gives no type for a __data_loc string. */
	return !declaration->is_pointer &&
	       (is_of_char(declaration->type) || !declaration->type.size);
}

static void classify(struct trace_field *field, const struct declaration *declaration,
		     struct trace_target target)
{
	u64 length = declaration->length;

	if (field->place == FIELD_FIXED && !declaration->is_array && is_number_size(field->size)) {
		field->type.size = (u8)field->size;
		field->kind = field->type.is_signed ? TRACE_SIGNED : TRACE_UNSIGNED;
		if (declaration->is_pointer ||
		    (field->size >= target.long_size && field->kind == TRACE_UNSIGNED &&
		     names_an_address(declaration->name))) {
			field->kind = TRACE_ADDRESS;
			field->type.is_signed = false;
		}
		return;
	}
	field->kind = holds_text(declaration) ? TRACE_STRING : TRACE_ARRAY;
	if (field->place == FIELD_FIXED && length && field->size % length == 0 &&
	    is_number_size(field->size / length))
		field->type.size = (u8)(field->size / length);
	if (!field->type.size)
		field->type = (struct c_type){1, false};
}

/* `line` follows "field:". Gives the name, which is empty if the line is bad. */
static struct bytes parse_field(struct trace_field *field, struct bytes line,
				struct trace_target target)
{
	struct declaration declaration = parse_declaration(bytes_take_until(&line, ';'));
	struct lexer lexer = lexer_over(line);
	u64 offset, size, is_signed;

	if (!take_property(&lexer, "offset", &offset) || !take_property(&lexer, "size", &size) ||
	    (declaration.place != FIELD_FIXED && size < 2))
		return (struct bytes){0};
	*field = (struct trace_field){
		.offset = (u32)offset,
		.size = (u32)size,
		.place = size ? declaration.place : FIELD_TRAILING,
		.type = declaration.is_pointer ? (struct c_type){target.long_size, false}
					       : c_type_named(declaration.type, target.long_size),
		.big_endian = target.big_endian,
		.is_common = bytes_start_with(declaration.name, "common_"),
		.points_to_text = declaration.is_pointer && is_of_char(declaration.type),
	};
	/* Linux 2.6.32 and earlier do not say. */
	if (take_property(&lexer, "signed", &is_signed))
		field->type.is_signed = is_signed;
	classify(field, &declaration, target);
	field->swapped_size = bytes_start_with(declaration.type, "cpumask_t") ? target.long_size
									      : field->type.size;
	return declaration.name;
}

/* Moves on to the next field's line, and gives what follows its colon. */
static bool take_field_line(struct bytes *rest, struct bytes *line)
{
	while (rest->size && !bytes_start_with(*rest, "print fmt:")) {
		*line = bytes_take_until(rest, '\n');

		struct lexer lexer = lexer_over(bytes_take_until(line, ':'));

		if (lexer_accept(&lexer, "field"))
			return true;
	}
	return false;
}

/* Whether the format prints a number from its bytes, as it does those in network order. */
static bool is_used_as_bytes(struct bytes text, struct bytes name)
{
	static const char use[] = "REC->";

	for (const u8 *at; (at = memmem(text.data, text.size, use, strlen(use)));) {
		struct bytes before = bytes_before(text, (u64)(at - text.data));

		text = bytes_from(text, before.size + strlen(use));
		if ((bytes_end_with(before, " &") || bytes_end_with(before, "ntohs(") ||
		     bytes_end_with(before, "ntohl(") || bytes_end_with(before, "_to_cpu(")) &&
		    bytes_equal(lexer_over(text).token.text, name))
			return true;
	}
	return false;
}

bool fields_parse(struct trace_fields *fields, struct bytes text, struct trace_target target,
		  struct arena *arena)
{
	struct bytes line;
	size_t most = 0;

	for (struct bytes rest = text; most < MAX_FIELDS && take_field_line(&rest, &line);)
		most++;
	*fields = (struct trace_fields){arena_array(arena, most + 1, sizeof(*fields->items)), 0};
	if (!fields->items)
		return false;
	while (fields->count < most && take_field_line(&text, &line)) {
		struct trace_field *field = &fields->items[fields->count];
		struct bytes name = parse_field(field, line, target);

		if (!name.size || name.size > MAX_NAME_LENGTH)
			continue;
		field->name = arena_string(arena, name);
		if (!field->name)
			return false;
		if (is_used_as_bytes(text, name))
			field->swapped_size = 1;
		fields->count++;
	}
	return true;
}

const struct trace_field *fields_find(const struct trace_fields *fields, struct bytes name)
{
	for (size_t i = 0; i < fields->count; i++)
		if (word_is(name, fields->items[i].name))
			return &fields->items[i];
	return NULL;
}
