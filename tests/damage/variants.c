/*
 * Cut and changed recordings, through every reading command: no crash, no hang, and a truthful
 * exit status, as docs/testing.md defines it.
 */
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/cursor.h"
#include "binary/elf/elf_file.h"
#include "damage/uses.h"
#include "ftrace/writer.h"
#include "reading/story.h"
#include "support/mutate.h"

enum { SECONDS_ALLOWED = 5, MAX_USES = 32 };
enum { DONE = 0, FAILED, MISUSED, DAMAGED, OTHER_STATUS };
enum { PIPE_HEADER_SIZE = 16, RECORD_HEADER_SIZE = 8, TRACING_DATA = 66 };
enum { ZIP_CRC_AT = 14, ZIP_SIZE_AT = 18, ZIP_NAME_SIZE_AT = 26, ZIP_HEADER_SIZE = 30 };

#define MEMORY_ALLOWED ((u64)2 << 30)

/* All choices from MEMBERS_CHANGED on mean that. What cannot be packed is just cut or changed. */
enum harm { CHANGED, CUT, PACKED_CHANGED, PACKED_CUT, MEMBERS_CHANGED, HARM_CHOICES = 7 };

struct original {
	const char *name, *flags;
	struct bytes stored, plain, packed;
	const char *folder; /* of a directory recording, if this is one of its files */
};

struct variant {
	u8 *data;
	size_t size;
	const char *flags;
	struct bytes whole;
};

struct tally {
	u64 runs[MAX_USES][OTHER_STATUS + 1];
	u64 variants, faults;
};

/* Each section, and the whole file with its headers, is as likely to be hit as any other. */
static void mutate_binary(struct random *random, u8 *data, size_t size)
{
	struct elf_file *file = elf_file_in_memory(data, size);
	size_t count = 0;

	if (file && elf_getshdrnum(file->elf, &count) == 0 && count) {
		struct elf_section section =
			elf_section_at(file, (size_t)random_below(random, count));
		struct cursor content = elf_section_content(file, &section);

		if (cursor_left(&content)) {
			data = (u8 *)content.at;
			size = cursor_left(&content);
		}
	}
	elf_file_close(file);
	mutate(random, data, size);
}

/* The checksum is mended, or the member would be refused unread. */
static void mutate_members(struct random *random, u8 *archive, const u8 *end)
{
	for (u8 *header = archive;
	     end - header > ZIP_HEADER_SIZE && !memcmp(header, "PK\3\4", 4);) {
		u8 *content = header + ZIP_HEADER_SIZE +
			      load_u16(header + ZIP_NAME_SIZE_AT, false) +
			      load_u16(header + ZIP_NAME_SIZE_AT + 2, false);
		size_t size = load_u32(header + ZIP_SIZE_AT, false);
		/* A damaged manifest hides the other members. */
		bool spared = header == archive && random_below(random, 8);

		for (u64 left = spared || !size ? 0 : 1 + random_below(random, 4); left; left--)
			mutate_binary(random, content, size);
		blob_patch(&(struct blob){header, ZIP_HEADER_SIZE}, ZIP_CRC_AT,
			   crc32_z(0, content, size), sizeof(u32));
		header = content + size;
	}
}

static size_t archive_offset(struct bytes packed)
{
	const u8 *at = packed.data, *end = at + packed.size - ZIP_HEADER_SIZE;

	for (; (at = memmem(at, (size_t)(end - at), "PK\3\4", 4)); at++)
		if (!strncmp((const char *)at + ZIP_HEADER_SIZE, "manifest", strlen("manifest")))
			return (size_t)(at - packed.data);
	FAIL("a packed file has no manifest");
}

static struct variant make_variant(const struct original *original, u64 number)
{
	struct random random = {number};
	enum harm harm = (enum harm)random_below(&random, HARM_CHOICES);
	bool packed = original->packed.size && harm != CHANGED && harm != CUT;
	struct bytes whole = packed			? original->packed
			     : random_below(&random, 4) ? original->plain
							: original->stored;

	REQUIRE(whole.data);

	struct variant variant = {memcpy(test_alloc(whole.size), whole.data, whole.size),
				  whole.size, packed ? "" : original->flags, whole};

	if (harm == CUT || harm == PACKED_CUT)
		variant.size = (size_t)random_below(&random, whole.size);
	else if (packed && harm >= MEMBERS_CHANGED)
		mutate_members(&random, variant.data + archive_offset(whole),
			       variant.data + whole.size);
	else
		mutate(&random, variant.data, whole.size);
	return variant;
}

static bool is_part(const char *path)
{
	return fnmatch("data.[0-9]*", basename(path), 0) == 0;
}

/* Neither a pipe nor a directory's part says how long it is, so they may end after any record. */
static bool may_end_there(const struct original *original, const struct variant *variant)
{
	const u8 *data = variant->whole.data;
	bool part = is_part(original->name), big_endian = *data == (part ? 0 : '2');
	size_t at = part ? 0 : PIPE_HEADER_SIZE;

	if (!part && load_u64(data + 8, big_endian) != PIPE_HEADER_SIZE)
		return false;
	while (at + RECORD_HEADER_SIZE <= variant->size) {
		const u8 *record = data + at;

		at += MAX(load_u16(record + 6, big_endian), RECORD_HEADER_SIZE);
		if (load_u32(record, big_endian) == TRACING_DATA)
			at += load_u32(record + RECORD_HEADER_SIZE, big_endian);
	}
	return at == variant->size;
}

static struct run run_capped(const struct use *use, const char *flags)
{
	struct command command = use_command(use, flags);

	command.seconds = SECONDS_ALLOWED;
	command.memory = MEMORY_ALLOWED;
	clear_results();
	return run_command(command);
}

static void write_input(const struct original *original, const u8 *data, size_t size)
{
	write_file(original->folder ? formatted(INPUT "/%s", basename(original->name)) : INPUT,
		   data, size);
}

static const char *script_of(const struct original *original, const u8 *data, size_t size,
			     const char *flags)
{
	write_input(original, data, size);
	return run_capped(&(struct use){"script -i " INPUT, NAMES}, flags).out;
}

/* Whether it is cut so that `script` prints less or otherwise, and a reader could know. */
static bool has_lost_something(const struct original *original, const struct variant *variant)
{
	struct bytes whole = variant->whole;

	if (variant->size == whole.size || may_end_there(original, variant) ||
	    (whole.data == original->packed.data && variant->size == archive_offset(whole)))
		return false;
	return strcmp(script_of(original, whole.data, whole.size, variant->flags),
		      script_of(original, variant->data, variant->size, variant->flags)) != 0;
}

/* What is wrong with the run, or NULL. */
static const char *fault_of(const struct use *use, struct run run, bool has_lost)
{
	const char *files = results();

	if (run.status >= OTHER_STATUS)
		return "it crashed or ran out of time";
	if (run.status == MISUSED && !strstr(run.err, "not supported for counts"))
		return "it blames the user";
	if (strstr(run.err, "out of memory") || strstr(run.err, "Cannot allocate"))
		return "it ran out of memory";
	if (memchr(run.out, '\033', run.out_size) || strchr(run.err, '\033'))
		return "it can drive the terminal";
	if (run.status != DONE && !count_lines(run.err))
		return "it does not say what is wrong";
	if (count_occurrences(formatted("\n%s", run.err), "\nanyperf: ") != count_lines(run.err))
		return "a message is not one line";
	if (run.status == DONE && has_lost && use->traits & READS_ALL)
		return "it overlooked the cut";
	if (!(use->traits & UNPACKS) &&
	    count_lines(files) != (use->traits & WRITES && run.status != FAILED))
		return run.status == FAILED ? "it left a file" : "it did not write its one file";
	return NULL;
}

static void check_variant(const struct original *original, u64 number, struct tally *tally)
{
	struct variant variant = make_variant(original, number);
	bool has_lost = has_lost_something(original, &variant);

	write_input(original, variant.data, variant.size);
	tally->variants++;
	EACH_USE(use) {
		struct run run = run_capped(use, variant.flags);
		const char *fault = fault_of(use, run, has_lost);

		REQUIRE(use - uses < MAX_USES);
		tally->runs[use - uses][MIN(run.status, OTHER_STATUS)]++;
		if (!fault)
			continue;

		const char *kept = build_path(formatted("variants/%" PRIu64, number));

		write_file(kept, variant.data, variant.size);
		print_error("%s, made of %s\nanyperf %s %s: status %d, %s\n%.2000s\n", kept,
			    original->name, use->words, variant.flags, run.status, fault, run.err);
		tally->faults++;
	}
}

/* Of `total` variants from $MUTATION_FIRST on, it takes each `count`th. */
static void check_original(struct original original, size_t index, size_t count, u64 total,
			   struct tally *tally)
{
	const char *wanted = getenv("MUTATION_FIRST");
	u64 first = wanted ? strtoull(wanted, NULL, 10) : 0;

	if (original.folder) {
		remove(INPUT);
		assert_status(RUN("cp", "-r", "--no-preserve=mode", original.folder, INPUT), 0);
	}
	for (u64 number = first; number < first + total; number++) {
		if (number % count != index)
			continue;

		struct arena older = test_memory_begin();

		check_variant(&original, number, tally);
		test_memory_end(older);
	}
	if (original.folder)
		assert_status(RUN("rm", "-r", INPUT), 0);
}

static void conclude(const struct tally *tally)
{
	print_message("%" PRIu64 " variants\n%8s%8s%8s%8s%8s\n", tally->variants, "0", "1", "2",
		      "3", "other");
	EACH_USE(use) {
		for (int status = 0; status <= OTHER_STATUS; status++)
			print_message("%8" PRIu64, tally->runs[use - uses][status]);
		print_message("  %s\n", use->words);
	}
	assert_int_equal(tally->faults, 0);
	/* Otherwise the damage never reached the reader, or it refuses everything. */
	REQUIRE(tally->runs[0][DONE] && tally->runs[0][DAMAGED]);
}

static struct original original_at(const char *path)
{
	const char *name = basename(path),
		   *folder = formatted("%.*s", (int)(name - path) - 1, path);
	bool in_directory = is_part(path) || strcmp(name, "data") == 0;
	struct original original = {path, flags_for(in_directory ? folder : path), read_file(path),
				    read_unwrapped(path)};

	if (in_directory)
		original.folder = folder;
	else
		original.packed = packed_form(original.plain, original.flags);
	return original;
}

/* Tries `each` variants of each file that was found, and of each file of a directory recording. */
static void check_files(glob_t *found, u64 each)
{
	struct tally tally = {0};
	struct stat status;
	size_t count = 0;

	for (size_t i = 0, given = found->gl_pathc; i < given; i++)
		if (stat(found->gl_pathv[i], &status) == 0 && S_ISDIR(status.st_mode))
			glob(formatted("%s/data*", found->gl_pathv[i]), GLOB_APPEND, NULL, found);

	const char **paths = test_alloc(found->gl_pathc * sizeof(*paths));

	for (size_t i = 0; i < found->gl_pathc; i++)
		if (stat(found->gl_pathv[i], &status) == 0 && S_ISREG(status.st_mode) &&
		    status.st_size)
			paths[count++] = formatted("%s", found->gl_pathv[i]);
	globfree(found);
	for (size_t i = 0; i < count; i++) {
		struct arena older = test_memory_begin();

		check_original(original_at(paths[i]), i, count, mutation_rounds(each * count),
			       &tally);
		test_memory_end(older);
	}
	conclude(&tally);
}

/* $DAMAGE_FILES is a pattern of absolute paths that adds to the fixtures. */
TEST(real_recordings)
{
	const char *more = getenv("DAMAGE_FILES");
	glob_t found;

	elf_version(EV_CURRENT);
	REQUIRE(glob(fixture("*/*.{data,xz}"), GLOB_BRACE, NULL, &found) == 0);
	REQUIRE(!more || !*more || glob(more, GLOB_BRACE | GLOB_APPEND, NULL, &found) == 0);
	check_files(&found, 3);
}

TEST(written_directories)
{
	glob_t found;

	fake_save(STORY(20, .form = FAKE_DIRECTORY, .big_endian = true).fake, "written/plain");
	fake_save(STORY(20, .form = FAKE_DIRECTORY, .zstd = true, .zstd_step = 100).fake,
		  "written/zstd");
	REQUIRE(glob("written/*", 0, NULL, &found) == 0);
	check_files(&found, 3);
}

static struct blob build_trace(struct dat *dat)
{
	dat->layout.page_size = 256;
	for (u32 i = 0; i < 30; i++) {
		struct dat_ring *ring = &dat->rings[i % 2][i % DAT_CPUS];

		ring_enter(ring, BIT(i), 1, OUTER, i);
		ring_leave(ring, BIT(i), 1, OUTER, i, i);
		ring_mark(ring, BIT(i), 2, i, 4 * (size_t)i);
	}
	return dat_build(dat);
}

/* These have little padding or text for the changes to miss in. */
TEST(written_recordings)
{
	struct blob files[16] = {fake_build(STORY(20, .form = FAKE_FILE).fake),
				 fake_build(STORY(20, .form = FAKE_PIPE, .big_endian = true).fake)};
	struct tally tally = {0};
	size_t count = 2;
	struct dat *dat;

	EACH_LAYOUT(dat)
	{
		REQUIRE(count < COUNT_OF(files));
		files[count++] = build_trace(dat);
	}
	for (size_t i = 0; i < count; i++) {
		struct bytes file = {files[i].data, files[i].size};

		check_original((struct original){formatted("written file %zu", i), "", file, file},
			       i, count, mutation_rounds(6 * count), &tally);
	}
	conclude(&tally);
}
