#include "binary/frames/frame_rules.h"

#include "arch/guess.h"
#include "arch/landmarks.h"
#include "binary/frames/exidx.h"
#include "binary/jit/jit_code.h"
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

/* A runtime may patch its code after logging it, so the bytes can only speak for a call. */
static bool follows_generated_call(const struct binary *binary, u64 offset)
{
	const struct jit_code *dump = binary->state->jit_code;
	const struct jit_function *function = jit_function_at(binary, offset);

	return function && function->code.size && dump->arch && dump->arch->unwinding &&
	       follows_call(dump->arch,
			    &(struct code){function->code, function->address, dump->big_endian},
			    function->address + offset - function->offset);
}

/* The table's addresses count as if it followed the code, at the next multiple of 8. */
static bool generated_rule(const struct binary *binary, u64 offset, struct unwind_rule *rule)
{
	const struct jit_code *dump = binary->state->jit_code;
	const struct jit_function *function = jit_function_at(binary, offset);

	if (!function || !function->eh_frame.size || !dump->arch || !dump->arch->unwinding)
		return false;

	struct cfi cfi = {function->eh_frame, function->address + (function->size + 7ULL) / 8 * 8,
			  dump->big_endian, .word_size = dump->arch->word_size};
	u64 address = function->address + offset - function->offset;
	struct cfi_entry entry;
	bool found = store_note_memory(binary->state->binaries->store, cfi_index(&cfi)) &&
		     cfi_find(&cfi, address, &entry) &&
		     cfi_rule(&cfi, &entry, dump->arch->unwinding, address, rule);

	cfi_free(&cfi);
	return found;
}

enum call_check binary_follows_call(struct binary *binary, u64 offset)
{
	struct image *image = image_of(binary);
	enum binary_kind kind = binary->state->identity.kind;
	struct unwind_rule rule;
	struct site site;

	if (follows_generated_call(binary, offset))
		return FOLLOWS_CALL;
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

/* Go's assembly functions have a suffix that names their calling convention. */
static bool is_one_of(const struct function *function, const char *const *names)
{
	const char *name = function->name->raw;

	for (; *names; names++)
		if (*name == **names && strncmp(name, *names, strlen(*names)) == 0) {
			const char *rest = name + strlen(*names);

			if (!*rest || strcmp(rest, ".abi0") == 0)
				return true;
		}
	return false;
}

/*
 * Where threads begin. Their tables often fail to say that nothing called them. Only names that no
 * program may use belong here: many have a `thread_start` or a `clone` of their own.
 */
static bool is_root(const struct site *site, u64 function_start, const struct function *function)
{
	static const char *const roots[] = {
		"_start",	  "__start",	    "_dl_start_user", "__thread_start",
		"__start_thread", "__clone",	    "__clone3",	      "__start_context",
		"runtime.goexit", "runtime.rt0_go", "runtime.mstart", NULL,
	};

	return is_one_of(function, roots) || (function_start && function_start == entry_of(site));
}

/* Go's tables do not tell of the switch, and so lead to what earlier calls left behind. */
static bool switches_stacks(const struct function *function)
{
	static const char *const switchers[] = {
		"runtime.systemstack", "runtime.morestack", "runtime.mcall", "runtime.asmcgocall",
		"runtime.nanotime1",   "runtime.walltime",  "time.now",	     NULL,
	};

	return is_one_of(function, switchers);
}

/* makecontext has a coroutine return to the first instruction of this function. */
static bool ends_coroutine(struct binary *binary, u64 offset)
{
	u64 displacement;
	const struct function *function = binary_function_at(binary, offset, &displacement);

	return strcmp(function->name->raw, "__start_context") == 0;
}

/* Reading code costs a page fault, and no signal handler returns into the midst of a function. */
static bool is_amid_function(const struct site *site, const struct cfi_entry *entry)
{
	enum { LONGEST_SIGNAL_RETURN = 32 };
	u64 inside = site->address - entry->start;

	return !entry->signal_frame && inside > LONGEST_SIGNAL_RETURN && inside < entry->size;
}

static bool returns_from_signal(const struct site *site, bool may_have_begun, u64 address,
				struct unwind_rule *rule)
{
	return signal_return_rule(site->arch, &site->code, site->address, rule) ||
	       (may_have_begun && begun_signal_return_rule(site->arch, &site->code, address, rule));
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
	struct cfi_entry entry;
	bool in_eh_frame = image_table_rule(files, site->image, EH_FRAME, address, &entry, rule);

	result->source = RULE_FROM_TABLE;
	result->count = 1;
	if (!(in_eh_frame && is_amid_function(site, &entry)) &&
	    returns_from_signal(site, interrupted && start != address, address, rule))
		return;
	if (switches_stacks(function)) {
		result->source = RULE_OTHER_STACK;
		result->count = 0;
		return;
	}
	if (!interrupted && is_root(site, start, function)) {
		*rule = (struct unwind_rule){.outermost = true};
		return;
	}
	if (in_eh_frame ||
	    image_table_rule(files, site->image, DEBUG_FRAME, address, &entry, rule) ||
	    (!interrupted && exidx_rule(site->image->file, address, rule)))
		return;
	if ((!start && address - entry_of(site) < ENTRY_CODE_SIZE) ||
	    (!interrupted && (ends_thread(site->arch, &site->code, site->address) ||
			      ends_coroutine(binary, offset)))) {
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
	if (generated_rule(binary, offset - !interrupted, result->items)) {
		result->source = RULE_FROM_TABLE;
		result->count = 1;
	}
}
