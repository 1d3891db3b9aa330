#include "view/export/functions.h"

enum code_kind code_kind_of(const struct function *function)
{
	const struct binary *binary = function->binary;

	if (binary->mode == MODE_KERNEL || binary->mode == MODE_GUEST_KERNEL)
		return CODE_KERNEL;
	if (binary_is_generated(binary))
		return CODE_GENERATED;
	return binary->state && function_is_named(function) ? CODE_USER : CODE_OTHER;
}

const char *code_kind_name(enum code_kind kind)
{
	static const char *const names[] = {[CODE_OTHER] = "Other",
					    [CODE_USER] = "User",
					    [CODE_KERNEL] = "Kernel",
					    [CODE_GENERATED] = "JIT"};

	return names[kind];
}

void function_put_label(struct text *text, const struct function *function)
{
	const struct name *binary = function->binary->short_name;

	if (function_is_named(function)) {
		text_name(text, function->name);
	} else if (binary->raw[0] == '[') {
		text_name(text, binary);
	} else {
		text_char(text, '[');
		text_name(text, binary);
		text_char(text, ']');
	}
}

u32 *function_number(struct function_numbers *numbers, const struct function *function)
{
	u32 *number = table_get(&numbers->by_pointer, (uintptr_t)function);

	if (number)
		return number;
	number = ARENA_NEW(&numbers->arena, u32);
	if (!number || !table_set(&numbers->by_pointer, (uintptr_t)function, number)) {
		numbers->failed = true;
		number = &numbers->spare;
	}
	*number = NOT_NUMBERED;
	return number;
}

bool function_numbers_free(struct function_numbers *numbers)
{
	table_free(&numbers->by_pointer);
	arena_free(&numbers->arena);
	return !numbers->failed;
}

u32 binary_number(struct numbering *binaries, struct binary *binary)
{
	struct build_id id = binary_build_id(binary);
	u64 key[4] = {(uintptr_t)binary->path};

	memcpy(key + 1, id.bytes, id.size);
	return numbering_of(binaries, BYTES_OF_VALUE(key));
}
