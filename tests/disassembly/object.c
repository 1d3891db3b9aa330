#include "object.h"

#include "support/run.h"

struct disassembler *open_disassembler(bool intel_syntax)
{
	struct disassembler *disassembler;
	struct error *error = disassembler_create(intel_syntax, &disassembler);

	if (error) {
		const char *reason = formatted("%s", error->message);

		error_free(error);
		test_skip(reason);
	}
	return disassembler;
}

struct image *open_image(const char *path)
{
	struct image *image = test_alloc(sizeof(*image));
	struct bytes content = read_file(path);

	pthread_mutex_init(&image->lock, NULL);
	image->file = elf_file_in_memory((void *)content.data, content.size);
	REQUIRE(image->file && image->file->arch);
	return image;
}

void hide_mapping_symbols(struct image *image)
{
	struct elf_section section = elf_section_named(image->file, ".strtab");
	struct cursor names = elf_section_content(image->file, &section);

	for (u8 *at = (u8 *)names.at; at < names.end; at++)
		if (*at == '$')
			*at = '_';
}

void close_image(struct image *image)
{
	elf_file_close(image->file);
	pthread_mutex_destroy(&image->lock);
}

struct code text_section(const struct image *image)
{
	struct elf_section section = elf_section_named(image->file, ".text");
	struct cursor content = elf_section_content(image->file, &section);

	return (struct code){{content.at, cursor_left(&content)},
			     section.header.sh_addr,
			     image->file->big_endian};
}

struct listing list_range(struct disassembler *disassembler, struct code_range range)
{
	struct listing listing = {0};
	u64 address = range.start;

	assert_null(disassemble(disassembler, range, &listing));
	VECTOR_EACH(&listing, item) {
		const char *last = strrchr(item->text, ' ');

		REQUIRE(item->address == address && item->size && *item->text);
		REQUIRE(!strpbrk(item->text, "\t\n") && !strstr(item->text, "  "));
		REQUIRE(!item->has_target || (last && strtoull(last, NULL, 0) == item->target));
		address += item->size;
	}
	REQUIRE(address == range.end);
	return listing;
}

const char *class_name(enum instruction_class class)
{
	return (const char *const[]){"other", "call", "return", "jump", "branch", "data"}[class];
}
