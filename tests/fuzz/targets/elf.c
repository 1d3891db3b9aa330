/* An ELF file's unwind tables, lines and inlined functions, at addresses all over its code. */
#include "binary/elf/elf_file.h"
#include "binary/frames/frame_rules.h"
#include "binary/source.h"
#include "fuzz/views.h"
#include "profile/session.h"
#include "unwind/registers.h"

/* Where the tables fail, a rule is guessed from the code. That is slow, so these ways take turns.
 */
enum { RULE_WAYS = 3, WAY_LINES = RULE_WAYS, WAY_INLINES, WAY_COUNT };
enum { PROBES = 36, STACK = 0x10000 };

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

static size_t ask_for_rules(struct binary *binary, u64 offset, struct bytes stack)
{
	size_t followed = 0;

	binary_follows_call(binary, offset);
	for (int interrupted = 0; interrupted < 2; interrupted++) {
		struct frame_rules rules;

		binary_frame_rules(binary, offset, interrupted, &rules);
		for (size_t i = 0; i < rules.count; i++)
			followed += follow(binary_arch(binary), &rules.items[i], stack);
	}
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

static size_t probe(struct session *session, const struct elf_file *file, unsigned way)
{
	bool is_module = file->header.e_type == ET_REL;
	const struct record mapping = {
		RECORD_MMAP, is_module ? MODE_KERNEL : MODE_USER,
		.mmap = {.path = bytes_of(SCENE_PROGRAM), .build_id = file->build_id}};
	const GElf_Shdr text = elf_section_named(file, ".text").header;
	u64 step = (text.sh_size / PROBES) | 1;
	struct placement place;
	size_t answers = 0;

	PROMISE(succeeds(binaries_place(session->sources[0].binaries, &mapping, &place)));
	for (u64 i = 0; i < PROBES; i++) {
		u64 offset = (is_module ? 0 : text.sh_offset) + i * step;

		if (way >= RULE_WAYS)
			answers += ask_for_frames(place.binary, offset, way == WAY_LINES);
		else if (i % RULE_WAYS == way)
			answers += ask_for_rules(place.binary, offset, file->content);
	}
	PROMISE(succeeds(binary_store_check(session->store)));
	return answers;
}

static size_t read_elf(struct bytes input, unsigned way)
{
	struct elf_file *file = elf_file_in_memory((u8 *)input.data, input.size);
	const char *path = INPUT_PATH;
	struct session *session;

	if (!file)
		return 0;
	input_pack((struct packed_entry){PACKED_ELF, SCENE_PROGRAM, .id = file->build_id}, input);
	PROMISE(succeeds(session_open(&(struct session_options){&path, 1, .jobs = 1}, &session)));
	session->recordings[0]->foreign_memory = file->big_endian;

	size_t answers = probe(session, file, way);

	session_close(session);
	elf_file_close(file);
	return answers;
}

const struct target target_elf = {"elf", read_elf, WAY_COUNT};
