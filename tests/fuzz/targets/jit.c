/* Jitdumps and perf maps: what they name in the scene, and what `pack` keeps of them. */
#include "format/jitdump.h"
#include "format/symbol_lines.h"
#include "fuzz/views.h"

static size_t read_jit(struct bytes input, unsigned way)
{
	struct jitdump dump;
	bool is_dump = jitdump_open(&dump, input);
	struct text kept = {0};

	input_pack(is_dump ? (struct packed_entry){PACKED_JITDUMP, SCENE_JITDUMP}
			   : (struct packed_entry){PACKED_JIT_MAP, SCENE_JIT_MAP},
		   input);
	view_input(way);
	(is_dump ? jitdump_copy : jit_map_copy)(&kept, input);

	size_t length = kept.length;

	text_free(&kept);
	return length;
}

const struct target target_jit = {"jit", read_jit, NAMING_VIEW_COUNT};
