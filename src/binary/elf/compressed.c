#include "binary/elf/compressed.h"

#include "base/file.h"
#include "format/decompress.h"

static bool inflate_into(struct bytes packed, struct text *plain)
{
	const struct compression *method = compression_by_magic(packed);
	u64 limit = inflation_limit(packed.size);
	struct decompressor *stream = NULL;

	errno = ENOEXEC;
	if (!method)
		return false;

	struct error *error = decompressor_create(method, &stream);
	size_t produced = 1;

	while (!error && produced && plain->length < limit &&
	       (plain->length < SELFMAG || bytes_start_with(text_bytes(plain), ELFMAG)) &&
	       text_reserve(plain, KIB(64))) {
		error = decompressor_run(stream, &packed, (u8 *)plain->data + plain->length,
					 KIB(64), &produced);
		plain->length += produced;
	}

	bool is_whole = !error && !produced && decompressor_at_end(stream);
	bool lacks_memory = plain->failed || (error && error->kind == ERROR_NO_MEMORY);
	int problem = lacks_memory ? ENOMEM : plain->length < limit ? ENOEXEC : EFBIG;

	error_free(error);
	decompressor_destroy(stream);
	errno = problem;
	return is_whole;
}

struct elf_file *elf_file_inflate(struct bytes packed)
{
	struct text plain = {0};
	struct elf_file *file =
		inflate_into(packed, &plain) ? elf_file_in_memory(plain.data, plain.length) : NULL;

	if (file)
		file->inflated = plain.data;
	else
		text_free(&plain);
	return file;
}

struct elf_file *elf_file_open_or_inflate(int fd)
{
	struct elf_file *file = elf_file_open(fd);
	struct bytes packed;

	if (file || errno != ENOEXEC || !elf_map_whole(fd, &packed))
		return file;
	file = elf_file_inflate(packed);
	file_unmap(packed);
	return file;
}
