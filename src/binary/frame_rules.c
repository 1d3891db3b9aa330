#include "binary/frame_rules.h"

#include "arch/guess.h"
#include "binary/exidx.h"
#include "binary/state.h"

/* An offset of a binary, as a place in its file's code. */
struct site {
	struct image *image;
	const struct arch *arch;
	struct code code;
	u64 address; /* with the mode bit that the offset had */
};

static struct image *image_of(struct binary *binary)
{
	binary_load(binary);

	struct image *image = binary->state->image;

	return image && binary->state->source.layout && image->file->arch &&
			       image->file->arch->unwinding
		       ? image
		       : NULL;
}

const struct arch *binary_arch(struct binary *binary)
{
	const struct image *image = image_of(binary);

	return image ? image->file->arch : NULL;
}

static bool find_site(struct image *image, u64 offset, struct site *site)
{
	const struct elf_file *file = image->file;

	VECTOR_EACH(&file->segments, segment) {
		/* A call may be the segment's last instruction. */
		if (!segment->executable || offset - segment->offset > segment->file_size)
			continue;

		struct cursor bytes = elf_content_at_address(file, segment->address);

		*site = (struct site){
			image,
			file->arch,
			{{bytes.at, cursor_left(&bytes)}, segment->address, file->big_endian},
			segment->address + offset - segment->offset,
		};
		return true;
	}
	return false;
}

static bool is_generated(const struct binary *binary)
{
	return binary->state->identity.kind == BINARY_JIT ||
	       binary->state->identity.kind == BINARY_VDSO;
}

enum call_check binary_follows_call(struct binary *binary, u64 offset)
{
	struct image *image = image_of(binary);
	enum binary_kind kind = binary->state->identity.kind;
	struct unwind_rule rule;
	struct site site;

	if (!image)
		return kind == BINARY_UNMAPPED || kind == BINARY_ANONYMOUS ? NOT_CODE
									   : CODE_NOT_AT_HAND;
	if (!find_site(image, offset, &site))
		return NOT_CODE;

	/* The kernel makes a signal handler return to code that never called it. */
	return follows_call(site.arch, &site.code, site.address) ||
			       signal_return_rule(site.arch, &site.code, site.address, &rule)
		       ? FOLLOWS_CALL
		       : FOLLOWS_NO_CALL;
}

bool binary_may_hold_code(struct binary *binary, u64 offset)
{
	struct image *image = image_of(binary);
	struct site site;

	return image ? find_site(image, offset, &site)
		     : binary_follows_call(binary, offset) != NOT_CODE;
}

/* The loader's first instructions have neither a table nor, once stripped, a symbol. */
enum { ENTRY_CODE_SIZE = 160 };

static u64 entry_of(const struct site *site)
{
	const struct elf_file *file = site->image->file;
	u64 entry = file->header.e_entry;

	if (site->arch->has_function_descriptors &&
	    entry - site->code.address >= site->code.bytes.size) {
		struct cursor descriptor = elf_content_at_address(file, entry);

		entry = cursor_u64(&descriptor);
	}
	return entry ? entry & ~(u64)site->arch->has_mode_bit : UINT64_MAX / 2;
}

/* Where threads begin. Their code often has no table to say that nothing called it. */
static bool is_root(const struct site *site, u64 function_start, const struct function *function)
{
	static const char *const roots[] = {
		"_start",
		"__start",
		"_dl_start_user",
		"thread_start",
		"__thread_start",
		"__start_thread",
		"clone",
		"__clone",
		"clone3",
		"__clone3",
		"__start_context",
		"runtime.goexit",
		"runtime.goexit.abi0",
		"runtime.rt0_go",
		"runtime.rt0_go.abi0",
		"runtime.mstart",
		"runtime.mstart.abi0",
	};

	for (size_t i = 0; i < COUNT_OF(roots); i++)
		if (strcmp(function->name->raw, roots[i]) == 0)
			return true;
	return function_start && function_start == entry_of(site);
}

/* The C library's code for a new thread may lie just past the end of clone's symbol. */
static bool is_tail_of_root(struct binary *binary, const struct site *site, u64 offset)
{
	enum { LONGEST_TAIL = 48 };
	u64 displacement;

	for (u64 back = 2; back <= MIN(LONGEST_TAIL, offset); back += 2) {
		const struct function *function =
			binary_function_at(binary, offset - back, &displacement);

		if (function_is_named(function))
			return strstr(function->name->raw, "clone") && is_root(site, 0, function);
	}
	return false;
}

static void find_rules(struct binary *binary, const struct site *site, u64 offset, bool interrupted,
		       struct frame_rules *result)
{
	struct files *files = &binary->state->binaries->store->files;
	struct unwind_rule *rule = &result->items[0];
	/* A call that never returns may be its function's last instruction. */
	u64 back = (site->arch->has_mode_bit & site->address) + !interrupted;
	u64 address = site->address - back, displacement;
	const struct function *function = binary_function_at(binary, offset - back, &displacement);
	u64 start = function_is_named(function) ? address - displacement : 0;

	result->source = RULE_FROM_TABLE;
	result->count = 1;
	if (signal_return_rule(site->arch, &site->code, site->address, rule))
		return;
	if (!interrupted && is_root(site, start, function)) {
		*rule = (struct unwind_rule){.outermost = true};
		return;
	}
	if (image_table_rule(files, site->image, EH_FRAME, address, rule) ||
	    image_table_rule(files, site->image, DEBUG_FRAME, address, rule) ||
	    (!interrupted && exidx_rule(site->image->file, address, rule)))
		return;
	if (!start && (address - entry_of(site) < ENTRY_CODE_SIZE ||
		       is_tail_of_root(binary, site, offset - back))) {
		*rule = (struct unwind_rule){.outermost = true};
		return;
	}
	result->source = RULE_GUESSED;
	result->count = guess_rule(
		(struct uncovered){site->arch, &site->code, site->address, start, interrupted},
		rule);
	/* Arm's own tables are wrong within a prologue or an epilogue. */
	if (interrupted)
		result->count +=
			exidx_rule(site->image->file, address, &result->items[result->count]);
}

void binary_frame_rules(struct binary *binary, u64 offset, bool interrupted,
			struct frame_rules *result)
{
	struct image *image = image_of(binary);
	struct site site;

	result->count = 0;
	result->source = is_generated(binary) ? RULE_NO_CODE : RULE_NO_BINARY;
	result->lacks_binary = !image && binary->state->identity.kind != BINARY_JIT;
	if (image && find_site(image, offset, &site))
		find_rules(binary, &site, offset, interrupted, result);
}
