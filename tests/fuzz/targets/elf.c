/* An ELF file's unwind tables, lines and inlined functions, at addresses all over its code. */
#include "binary/elf/elf_file.h"
#include "binary/frames/exidx.h"
#include "binary/frames/frame_rules.h"
#include "binary/source.h"
#include "binary/state.h"
#include "fuzz/views.h"
#include "unwind/registers.h"

/* The last is a target of its own, since it would take nearly all the time of the others. */
enum { WAY_TABLES, WAY_LINES, WAY_INLINES, WAY_RULES };
enum { PROBES = 64, STACK = 0x10000 };

/* The file's own bytes serve as the stack, and every register points into it. */
static bool follow(const struct arch *arch, const struct unwind_rule *rule, struct bytes stack)
{
	struct stack_copy copy = {arch, stack, STACK,
				  .word_mask = UINT64_MAX >> (64 - 8 * arch->word_size)};
	struct frame_state state = {.known = BIT(arch->unwinding->slot_count) - 1};

	for (size_t i = 0; i < COUNT_OF(state.slots); i++)
		state.slots[i] = STACK + 8 * i;
	return rule->outermost || frame_state_step(&state, &copy, rule);
}

static size_t ask_tables(struct binary *binary, u64 address, struct bytes stack)
{
	const struct arch *arch = binary_arch(binary);
	struct files *files = &binary->state->binaries->store->files;
	struct image *image = binary->state->image;
	struct cfi_entry entry;
	struct unwind_rule rule;
	size_t followed = 0;

	if (!arch)
		return 0;
	for (enum frame_table table = 0; table < FRAME_TABLE_COUNT; table++)
		followed += image_table_rule(files, image, table, address, &entry, &rule) &&
			    follow(arch, &rule, stack);
	return followed + (exidx_rule(image->file, address, &rule) && follow(arch, &rule, stack));
}

/* As the unwinder asks. Where the tables fail it reads the code, which is too slow to do often. */
static size_t ask_for_rules(struct binary *binary, u64 offset, struct bytes stack)
{
	struct frame_rules rules;
	size_t followed = 0;

	binary_follows_call(binary, offset);
	binary_frame_rules(binary, offset, stack.size % 2, &rules);
	for (size_t i = 0; i < rules.count; i++)
		followed += follow(binary_arch(binary), &rules.items[i], stack);
	return followed;
}

static size_t ask_for_frames(struct binary *binary, u64 offset, bool with_lines)
{
	size_t count = 0;

	for (const struct source_frame *frame = binary_source_at(binary, offset, with_lines); frame;
	     frame = frame->outer, count++)
		PROMISE(!frame->outer || frame->function->name);
	return count;
}

static size_t probe(struct binaries *binaries, const struct elf_file *file, unsigned way)
{
	bool is_module = file->header.e_type == ET_REL;
	const struct record mapping = {
		RECORD_MMAP, is_module ? MODE_KERNEL : MODE_USER,
		.mmap = {.path = bytes_of(SCENE_PROGRAM), .build_id = file->build_id}};
	const GElf_Shdr text = elf_section_named(file, ".text").header;
	u64 step = (text.sh_size / PROBES) | 1;
	struct placement place;
	size_t answers = 0;

	PROMISE(succeeds(binaries_place(binaries, &mapping, &place)));
	for (u64 i = 0; i < PROBES; i++) {
		u64 offset = (is_module ? 0 : text.sh_offset) + i * step;

		if (way == WAY_TABLES)
			answers += ask_tables(place.binary, text.sh_addr + i * step, file->content);
		else if (way != WAY_RULES)
			answers += ask_for_frames(place.binary, offset, way == WAY_LINES);
		else if (i % 16 == 0)
			answers += ask_for_rules(place.binary, offset, file->content);
	}
	return answers;
}

static size_t probe_packed(const struct elf_file *file, unsigned way)
{
	struct names *names = names_create();
	struct recording *recording;
	struct binary_store *store;
	struct binaries *binaries;

	PROMISE(names && succeeds(recording_open(INPUT_PATH, &recording)));
	recording->foreign_memory = file->big_endian;
	PROMISE(succeeds(binary_store_create(&(struct search_options){0}, names, &store)));
	PROMISE(succeeds(binaries_create(store, recording, &binaries)));

	size_t answers = probe(binaries, file, way);

	PROMISE(succeeds(binary_store_check(store)));
	binary_store_destroy(store);
	recording_close(recording);
	names_destroy(names);
	return answers;
}

static size_t read_elf(struct bytes input, unsigned way)
{
	struct elf_file *file = elf_file_in_memory((u8 *)input.data, input.size);

	if (!file)
		return 0;
	input_pack((struct packed_entry){PACKED_ELF, SCENE_PROGRAM, .id = file->build_id}, input);

	size_t answers = probe_packed(file, way);

	elf_file_close(file);
	return answers;
}

static size_t read_code(struct bytes input, unsigned way UNUSED)
{
	return read_elf(input, WAY_RULES);
}

const struct target target_elf = {"elf", read_elf, WAY_RULES};
const struct target target_code = {"code", read_code, 1};
