#include "view/diff/match.h"

#include <ctype.h>

enum { RUST_HASH_DIGITS = 16 };

/* What GCC and LLVM call their copies and pieces of a function. A number follows. */
static const char *const numbered_suffixes[] = {
	".isra.", ".constprop.", ".part.",   ".cold.",	      ".lto_priv.",
	".llvm.", ".__uniq.",	 ".__part.", ".specialized.", ".localalias.",
};
static const char *const plain_suffixes[] = {".cold", ".localalias"};
static const char *const syscall_prefixes[] = {"__x64_",  "__ia32_",  "__arm64_", "__s390x_",
					       "__s390_", "__riscv_", "__se_",	  "__do_"};

static size_t count_trailing(struct bytes name, int (*belongs)(int))
{
	size_t count = 0;

	while (count < name.size && belongs(name.data[name.size - 1 - count]))
		count++;
	return count;
}

/* Cuts `suffix` and the `tail` bytes after it, unless nothing would be left. */
static bool cut(struct bytes *name, const char *suffix, size_t tail)
{
	struct bytes front = {name->data, name->size - tail};

	if (front.size <= strlen(suffix) || !bytes_end_with(front, suffix))
		return false;
	name->size = front.size - strlen(suffix);
	return true;
}

static bool cut_suffix(struct bytes *name)
{
	size_t digits = count_trailing(*name, isdigit);

	for (size_t i = 0; digits && i < COUNT_OF(numbered_suffixes); i++)
		if (cut(name, numbered_suffixes[i], digits))
			return true;
	for (size_t i = 0; i < COUNT_OF(plain_suffixes); i++)
		if (cut(name, plain_suffixes[i], 0))
			return true;
	return count_trailing(*name, isxdigit) == RUST_HASH_DIGITS &&
	       cut(name, "::h", RUST_HASH_DIGITS);
}

static struct bytes after(struct bytes name, size_t count)
{
	return (struct bytes){name.data + count, name.size - count};
}

static struct bytes stem_of(const struct function *function)
{
	struct bytes name = name_bytes(function->name);

	/* On ppc64, the name without the dot is the function's descriptor. */
	if (name.size > 1 && name.data[0] == '.')
		name = after(name, 1);
	while (cut_suffix(&name))
		continue;
	if (function->binary->mode != MODE_KERNEL)
		return name;
	for (size_t i = 0; i < COUNT_OF(syscall_prefixes); i++) {
		size_t length = strlen(syscall_prefixes[i]);

		if (bytes_start_with(name, syscall_prefixes[i]) &&
		    bytes_start_with(after(name, length), "sys_"))
			return after(name, length);
	}
	return name;
}

bool matcher_note_side(struct matcher *matcher, const struct function *function, bool is_after)
{
	return table_set(&matcher->binaries[is_after], (uintptr_t)function->binary->short_name,
			 function->binary);
}

/* Unnamed addresses go by their binary. Binaries that one side lacks were probably renamed. */
static const struct name *stem_of_unnamed(const struct matcher *matcher,
					  const struct function *function)
{
	const struct name *binary = function->binary->short_name;

	for (size_t i = 0; i < COUNT_OF(matcher->binaries); i++)
		if (!table_get(&matcher->binaries[i], (uintptr_t)binary))
			return NULL;
	return binary;
}

static bool is_same_match(const void *item, const void *key)
{
	const struct match *a = item, *b = key;

	return a->stem == b->stem && a->is_named == b->is_named && a->mode == b->mode;
}

static struct match *intern_match(struct matcher *matcher, const struct match *key)
{
	u64 hash = hash_pointer(0, key->stem);
	struct match *match = table_find(&matcher->by_stem, hash, is_same_match, key);

	if (match)
		return match;
	match = arena_copy(&matcher->arena, key, sizeof(*key));
	if (!match || !table_add(&matcher->by_stem, hash, match) ||
	    !VECTOR_PUSH(&matcher->matches, match))
		return NULL;
	return match;
}

const struct match *matcher_find(struct matcher *matcher, const struct function *function)
{
	struct match *match = table_get(&matcher->by_function, (uintptr_t)function);

	if (match)
		return match;

	struct match key = {function->name, .is_named = function_is_named(function),
			    .mode = function->binary->mode, .index = matcher->matches.count};

	key.stem = key.is_named ? names_intern(matcher->names, stem_of(function))
				: stem_of_unnamed(matcher, function);
	if (key.is_named && !key.stem)
		return NULL;
	match = intern_match(matcher, &key);
	if (!match || !table_set(&matcher->by_function, (uintptr_t)function, match))
		return NULL;
	match->binary = function->binary->short_name;
	if (match->is_named && match->name != function->name)
		match->name = match->stem;
	return match;
}

void matcher_free(struct matcher *matcher)
{
	VECTOR_FREE(&matcher->matches);
	table_free(&matcher->by_function);
	table_free(&matcher->by_stem);
	for (size_t i = 0; i < COUNT_OF(matcher->binaries); i++)
		table_free(&matcher->binaries[i]);
	arena_free(&matcher->arena);
}

void match_text(struct text *text, const struct match *match)
{
	text_name(text, match->name);
	if (match->is_named || match->binary == match->name)
		return;
	text_put(text, " in ");
	if (match->stem)
		text_name(text, match->binary);
	else
		text_put(text, "binaries of one side only");
}
