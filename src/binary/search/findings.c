#include "binary/search/findings.h"

#include "binary/binaries.h"
#include "binary/elf/debug_sections.h"
#include "binary/jit/jit_code.h"
#include "binary/search/search.h"

enum standing binary_standing(struct binary *binary)
{
	const struct binary_state *state = binary->state;

	binary_load(binary);

	enum verdict verdict = state->refusal.verdict;

	if (state->source.symbols)
		return state->verified ? VERIFIED : UNVERIFIED;
	if (verdict == NO_MAPPING || verdict == NO_FILE || verdict == IN_GUEST)
		return WITHOUT_FILE;
	return verdict > UNREADABLE && verdict != KERNEL_NOT_PLACED ? MISMATCHED : MISSING;
}

bool binary_is_stripped(struct binary *binary)
{
	binary_load(binary);
	return binary->state->refusal.verdict == STRIPPED;
}

static bool has_section(const struct image *image, const char *name)
{
	return elf_has_debug_section(image->file, name) ||
	       (image->debug && elf_has_debug_section(image->debug, name));
}

static void examine_image(struct image *image, struct findings *findings)
{
	const struct elf_file *file = image->file;

	pthread_mutex_lock(&image->lock);
	findings->has_unwind_tables =
		file->eh_frame_header.file_size || file->arm_exidx.file_size ||
		has_section(image, ".eh_frame") || has_section(image, ".debug_frame");
	if (!findings->build_id.size)
		findings->build_id = file->build_id;
	findings->has_lines = has_section(image, ".debug_line");
	findings->debug_file = image->debug ? image->debug_path : NULL;
	pthread_mutex_unlock(&image->lock);
}

static void examine_dump(const struct jit_code *code, struct findings *findings)
{
	VECTOR_EACH(&code->functions, range) {
		const struct jit_function *function = range->item;

		findings->has_lines |= function->lines.size > 0;
		findings->has_unwind_tables |= function->eh_frame.size > 0;
	}
}

struct build_id binary_build_id(struct binary *binary)
{
	return binary->state ? binaries_begin_search(binary).build_id : (struct build_id){0};
}

bool binary_is_generated(const struct binary *binary)
{
	return binary->state && binary->state->identity.kind == BINARY_JIT;
}

struct findings binary_findings(struct binary *binary)
{
	const struct binary_state *state = binary->state;
	struct findings findings = {binary_standing(binary)};
	struct symbol_source unused;
	struct image *image = search_debug_image(binary, &unused);

	findings.recording = state->binaries->recording;
	findings.is_kernel = binary->mode == MODE_KERNEL;
	findings.is_generated = binary_is_generated(binary);
	findings.build_id = binary_build_id(binary);
	findings.has_symbols = state->source.symbols && !binary_is_stripped(binary);
	findings.refusal = state->refusal;
	findings.places = state->places.items;
	findings.place_count = state->places.count;
	if (image)
		examine_image(image, &findings);
	if (state->jit_code)
		examine_dump(state->jit_code, &findings);
	return findings;
}
