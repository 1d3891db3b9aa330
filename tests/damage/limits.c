/* Bombs, and files past the limits that the manual states, are refused before they cost much. */
#include <zlib.h>
#include <zstd.h>

#include "binary/elf/elf_file.h"
#include "damage/uses.h"
#include "ftrace/writer.h"
#include "names/tiny_elf.h"
#include "support/fake.h"

enum { SECONDS_ALLOWED = 5, COMPRESSED = 81, ATTR = 64, SECTION_IN_ZSTD = 2 };
enum { ZSTD_BLOCK = 128 << 10, ZSTD_RUN = 1 << 1, USUAL_WINDOW_LOG = 20 };

#define GIB(n) ((u64)(n) << 30)
#define PROGRAM "/opt/workload/nofp/workload"
#define SCRIPT_WITH_LINES "script -F ip,sym,srcline --symfs root " INPUT

static struct run capped(const char *words)
{
	struct command command = use_command(&(struct use){words}, "");

	command.seconds = SECONDS_ALLOWED;
	command.memory = command.file_size = GIB(1);
	return run_command(command);
}

static void check_refused(const char *words, int status, const char *cause)
{
	struct run run = capped(words);

	assert_status(run, status);
	assert_contains(run.err, cause);
}

/* By RFC 8878: a frame with `start`, and then `size` times one byte, in blocks of four bytes. */
static struct blob zstd_bomb(struct blob start, u64 size, u8 filling, unsigned window_log)
{
	struct blob frame = {0};

	blob_u32(&frame, ZSTD_MAGICNUMBER);
	blob_u16(&frame, (u16)((window_log - 10) << 11));
	blob_number(&frame, start.size << 3, 3);
	blob_append(&frame, &start);
	for (u64 left = size / ZSTD_BLOCK; left; left--) {
		blob_number(&frame, ZSTD_BLOCK << 3 | ZSTD_RUN | (left == 1), 3);
		blob_number(&frame, filling, 1);
	}
	return frame;
}

static struct fake *one_sample(struct fake_layout layout)
{
	struct fake *fake = fake_create(layout);

	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_SAMPLE(fake, .pid = 1, .time = 1, .ip = 0x1000);
	return fake;
}

static struct blob small_file(enum fake_form form)
{
	return fake_build(one_sample((struct fake_layout){.form = form}));
}

static void save(struct blob blob)
{
	write_file(INPUT, blob.data, blob.size);
}

/* Zeros are no records, but 0x10 repeats to a well-formed one of an unknown type. */
TEST(a_whole_file_in_zstd)
{
	for (enum fake_form form = FAKE_FILE; form <= FAKE_PIPE; form++) {
		for (u8 filling = 0; filling <= 0x10; filling += 0x10) {
			save(zstd_bomb(small_file(form), GIB(128), filling, USUAL_WINDOW_LOG));
			check_refused("script " INPUT, 1,
				      "the zstd stream expands more than 5000 times");
		}
	}
}

TEST(a_whole_file_in_xz)
{
	save(small_file(FAKE_FILE));
	assert_status(shell("head -c 32M /dev/zero | xz -0 >zeros && xz <input >bomb &&"
			    "cat $(yes zeros | head -n 100) >>bomb"),
		      0);
	check_refused("report bomb", 1, "the xz stream ");
}

/* Adds 16 GiB of one byte to the file, as members of 16 MiB. */
static void append_gzip_bomb(const char *path, u8 filling)
{
	assert_status(shell(formatted("head -c 16M /dev/zero | tr '\\0' '\\%o' | gzip >member &&"
				      "cat $(yes member | head -n 1024) >>%s",
				      filling, path)),
		      0);
}

TEST(a_whole_file_in_gzip)
{
	for (enum fake_form form = FAKE_FILE; form <= FAKE_PIPE; form++) {
		save(small_file(form));
		assert_status(shell("gzip <input >bomb"), 0);
		append_gzip_bomb("bomb", form == FAKE_FILE ? 0 : 0x10);
		check_refused("script bomb", 1,
			      "the gzip stream repeats the same bytes for more than 256 MiB");
	}
}

TEST(what_is_no_recording_is_not_copied)
{
	append_gzip_bomb(INPUT, 0);
	check_refused("pack -i " INPUT " -o packed", 1, "not a recording");
}

/* These shrink as much as any recording can: each is a time, and 64 KiB of untouched stack. */
TEST(blank_stack_copies_are_no_bomb)
{
	enum { IN_MEMBER = 64, MEMBERS = 80, STACK_SIZE = 65400 };
	struct fake *fake = FAKE(.form = FAKE_PIPE);
	struct bytes stack = {memset(test_alloc(STACK_SIZE), 0, STACK_SIZE), STACK_SIZE};

	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_STACK_USER);
	save(fake_build(fake));
	for (u64 time = 1; time <= IN_MEMBER; time++)
		FAKE_SAMPLE(fake, .time = time, .stack = stack);
	fake_round(fake);
	write_file("samples", fake->streams[0].data, fake->streams[0].size);
	assert_status(shell(formatted(
			      "gzip input samples && cat $(yes samples.gz | head -n %d) >>input.gz",
			      MEMBERS)),
		      0);
	assert_lines(OUTPUT(capped("script -F time input.gz")), (size_t)IN_MEMBER * MEMBERS);
}

TEST(a_packed_program_of_zeros_is_no_bomb_and_excuses_none)
{
	struct fake *fake = FAKE();

	TINY_ELF("root/app", .all = SYMBOLS(FUNCTION("sparse", 0, 8)));
	FAKE_EVENT(fake, .name = "cpu-clock");
	FAKE_MMAP(fake, .pid = 1, .start = 0x1000, .size = 8, .offset = TINY_TEXT_OFFSET,
		  .path = "/app");
	FAKE_SAMPLE(fake, .pid = 1, .time = 1, .ip = 0x1000);
	fake_save(fake, "perf.data");
	assert_status(shell("truncate -s 260M root/app && "
			    "$ANYPERF pack --symfs=root -o - | zstd -q >packed.zst && "
			    "zstd -dc packed.zst | gzip -1 >" INPUT),
		      0);
	assert_contains(OUTPUT(capped("script packed.zst")), "sparse");
	assert_contains(OUTPUT(capped("script " INPUT)), "sparse");
	append_gzip_bomb(INPUT, 0);
	check_refused("script " INPUT, 1, "repeats the same bytes");
}

TEST(a_window_that_is_too_large)
{
	save(zstd_bomb(small_file(FAKE_PIPE), ZSTD_BLOCK, 0, 31));
	check_refused("script " INPUT, 1, "too much memory");
	save(small_file(FAKE_PIPE));
	assert_status(RUN("xz", "--threads=1", INPUT), 0);

	/* The block's header follows the stream's: size, flags, filter, its size, the window. */
	struct bytes file = read_file(INPUT ".xz");
	struct blob changed = {(u8 *)file.data, file.size};

	changed.data[16] = 38; /* 2 GiB */
	blob_patch(&changed, 20, crc32(0, changed.data + 12, 8), sizeof(u32));
	save(changed);
	check_refused("script " INPUT, 1, "its window is too large");
}

TEST(compressed_records)
{
	enum { PIECE = 60000 };

	for (u8 filling = 0; filling <= 0x10; filling += 0x10) {
		struct blob bomb = zstd_bomb((struct blob){0}, GIB(128), filling, USUAL_WINDOW_LOG);
		struct fake *fake = one_sample((struct fake_layout){0});

		for (size_t at = 0; at + PIECE <= bomb.size; at += PIECE)
			FAKE_RECORD(fake, .type = COMPRESSED, .body = {bomb.data + at, PIECE});
		fake_save(fake, INPUT);
		check_refused("script " INPUT, 1, "the zstd stream expands more than 5000 times");
	}
}

/* The first CPU's one chunk is replaced by `count` chunks of `size` zeros. */
static void save_trace_with_chunks(u32 size, unsigned count)
{
	struct dat *dat = dat_create((struct dat_layout){7, false, 8, "zstd"});
	struct dat_ring *ring = &dat->rings[0][0];
	struct blob bomb = zstd_bomb((struct blob){0}, size, 0, USUAL_WINDOW_LOG), chunks = {0};
	struct random random = {1};

	for (; count; count--) {
		blob_u32(&chunks, (u32)bomb.size);
		blob_u32(&chunks, size);
		blob_append(&chunks, &bomb);
	}
	/* Noise does not shrink, and so makes room. */
	for (u64 time = 1; ring->pages.size < 2 * chunks.size + KIB(8); time++) {
		struct blob noise = dat_blob(dat);

		while (noise.size < 3600)
			blob_u64(&noise, random_next(&random));
		ring_event(ring, time, ID_MARK, 1, noise);
	}

	struct blob file = dat_build(dat);

	memcpy(file.data + ring->offsets[0], chunks.data, chunks.size);
	save(file);
}

TEST(chunks_of_a_trace)
{
	save_trace_with_chunks(MIB(64), 16);
	check_refused("script " INPUT, 1, "the zstd stream expands more than 5000 times");
	save_trace_with_chunks(MIB(65), 1);
	check_refused("script " INPUT, 3, "its sizes are impossible");
}

TEST(a_section_of_a_trace)
{
	struct dat *dat = dat_create((struct dat_layout){7, false, 8, "zstd"});

	ring_mark(&dat->rings[0][0], 1, 1, 1, 0);

	struct blob file = dat_build(dat);
	const u8 *first = memmem(file.data, file.size, "\x28\xb5\x2f\xfd", 4);

	REQUIRE(first);
	blob_patch(&file, (size_t)(first - file.data) - sizeof(u32), MIB(256) + 1, sizeof(u32));
	save(file);
	assert_contains(capped("script " INPUT).err, "a section cannot have 268435457 bytes");
}

/* Packed files are stored, so nothing in an archive is ever inflated. */
TEST(a_deflated_member)
{
	skip_without("python3");
	copy_file(fixture("ppc64/fp.data"), INPUT);
	assert_status(
		RUN("python3", "-c",
		    "from zipfile import *\n"
		    "with ZipFile('input', 'a') as z:\n"
		    " z.writestr('manifest', 'anyperf-pack 1\\nelf x given - 0:0:0:0 /x\\n')\n"
		    " z.writestr('x', bytes(1 << 24), ZIP_DEFLATED)"),
		0);
	check_refused("unpack " INPUT " tree", 3, "the packed elf file for /x is damaged");
	assert_text(OUTPUT(RUN("ls", "-A", "tree")), "");
}

/* The fixture's program, with `content` in place of its section `old`, which gets these flags. */
static void save_program_with(const char *old, const char *name, u64 flags, struct blob content)
{
	struct bytes program = read_file(fixture("s390x/sysroot" PROGRAM));
	struct blob changed = {.big_endian = true};

	elf_version(EV_CURRENT);

	struct elf_file *file = elf_file_in_memory((void *)program.data, program.size);

	REQUIRE(file && strlen(name) <= strlen(old));

	struct elf_section section = elf_section_named(file, old);
	size_t header =
		(size_t)file->header.e_shoff + elf_ndxscn(section.handle) * sizeof(Elf64_Shdr);
	size_t name_at = (size_t)((const u8 *)elf_section_name(file, &section) - program.data);
	size_t symbols = (size_t)file->header.e_shoff +
			 elf_ndxscn(elf_section_named(file, ".symtab").handle) * sizeof(Elf64_Shdr);

	elf_file_close(file);
	blob_bytes(&changed, program.data, program.size);
	memcpy(changed.data + name_at, name, strlen(name) + 1);
	/* MiniDebugInfo is only for a program without symbols. */
	if (!flags)
		blob_patch(&changed, symbols + offsetof(Elf64_Shdr, sh_type), SHT_NULL,
			   sizeof(u32));
	blob_patch(&changed, header + offsetof(Elf64_Shdr, sh_flags), flags, sizeof(u64));
	blob_patch(&changed, header + offsetof(Elf64_Shdr, sh_offset), changed.size, sizeof(u64));
	blob_patch(&changed, header + offsetof(Elf64_Shdr, sh_size), content.size, sizeof(u64));
	blob_append(&changed, &content);
	write_file("root" PROGRAM, changed.data, changed.size);
	copy_file(fixture("s390x/flat.data"), INPUT);
}

TEST(a_compressed_debug_section)
{
	struct blob bomb = zstd_bomb((struct blob){0}, GIB(4), 0, USUAL_WINDOW_LOG);
	struct blob section = {.big_endian = true};

	blob_u32(&section, SECTION_IN_ZSTD);
	blob_u32(&section, 0);
	blob_u64(&section, GIB(4));
	blob_u64(&section, 1);
	blob_append(&section, &bomb);
	save_program_with(".debug_info", ".debug_info", SHF_COMPRESSED, section);

	const char *out = OUTPUT(capped(SCRIPT_WITH_LINES));

	assert_contains(out, " heavy\n");
	assert_lacks(out, "workload.c");
}

static struct blob elf_bomb(void)
{
	struct blob start = {0};

	blob_string(&start, ELFMAG);
	return zstd_bomb(start, GIB(4), 0, USUAL_WINDOW_LOG);
}

TEST(mini_debug_info)
{
	save_program_with(".debug_aranges", ".gnu_debugdata", 0, elf_bomb());
	assert_lacks(OUTPUT(capped(SCRIPT_WITH_LINES)), " heavy\n");
}

TEST(a_compressed_binary)
{
	struct blob bomb = elf_bomb();

	write_file("root" PROGRAM, bomb.data, bomb.size);
	copy_file(fixture("s390x/flat.data"), INPUT);
	check_refused(SCRIPT_WITH_LINES, 0, "too large");
}

TEST(a_compressed_tarball)
{
	enum { TAR_HEADER = 512 };

	assert_status(shell("truncate -s 7G huge && tar c huge | head -c 512 >header"), 0);

	struct blob header = {(u8 *)read_file("header").data, TAR_HEADER};
	struct blob bomb = zstd_bomb(header, GIB(8), 0, USUAL_WINDOW_LOG);

	write_file("bomb.tar.zst", bomb.data, bomb.size);
	copy_file(fixture("s390x/flat.data"), INPUT);
	check_refused("script --symbols ./bomb.tar.zst " INPUT, 0,
		      "it would inflate past its limit");
}

/* An ATTR record of a pipe, for a software event without ids. */
static struct blob attr_body(u32 size)
{
	struct blob body = {0};

	blob_u32(&body, PERF_TYPE_SOFTWARE);
	blob_u32(&body, size);
	blob_zeros(&body, 2 * sizeof(u64));
	blob_u64(&body, FAKE_USUAL_FIELDS);
	blob_zeros(&body, size - body.size);
	return body;
}

static void save_pipe_with_events(unsigned count, bool among_samples)
{
	struct fake *fake = FAKE(.form = FAKE_PIPE);
	struct blob body = attr_body(PERF_ATTR_SIZE_VER0);

	FAKE_EVENT(fake, .name = "cpu-clock");
	for (unsigned i = 1; i < count; i++) {
		if (among_samples)
			FAKE_SAMPLE(fake, .pid = 1, .time = i);
		FAKE_RECORD(fake, .type = ATTR, .body = body);
	}
	FAKE_SAMPLE(fake, .pid = 1, .time = count);
	fake_save(fake, INPUT);
}

TEST(the_number_of_events)
{
	save_pipe_with_events(65536, false);
	assert_lines(OUTPUT(capped("script -F time " INPUT)), 1);
	save_pipe_with_events(65537, false);
	check_refused("script " INPUT, 1, "more than 65536 events");
}

TEST(events_that_come_after_a_sample)
{
	struct fake *fake = one_sample((struct fake_layout){.form = FAKE_PIPE});
	struct blob body = attr_body(PERF_ATTR_SIZE_VER0);

	for (unsigned i = 0; i < 65536; i++)
		FAKE_RECORD(fake, .type = ATTR, .body = body);
	fake_save(fake, INPUT);
	check_refused("script " INPUT, 1, "more than 65536 events");
}

/* Old pipes name their tracepoints in records of their own, by `config`. */
TEST(many_names_for_many_events)
{
	enum { EVENT_TYPE = 65, CONFIG = 7, OTHER_NAMES = 200000 };
	struct fake *fake = FAKE(.form = FAKE_PIPE);
	struct blob body = attr_body(PERF_ATTR_SIZE_VER0), type = {0};

	FAKE_EVENT(fake, .type = PERF_TYPE_TRACEPOINT, .config = CONFIG);
	for (unsigned i = 1; i < 65536; i++)
		FAKE_RECORD(fake, .type = ATTR, .body = body);
	blob_u64(&type, 0);
	blob_string(&type, "old:one");
	for (u64 config = CONFIG + OTHER_NAMES; config >= CONFIG; config--) {
		blob_patch(&type, 0, config, sizeof(u64));
		FAKE_RECORD(fake, .type = EVENT_TYPE, .body = type);
	}
	FAKE_SAMPLE(fake, .pid = 1, .time = 1);
	fake_save(fake, INPUT);
	assert_squeezed(OUTPUT(capped("script -F event " INPUT)), "old:one:\n");
}

TEST(the_size_of_an_attribute)
{
	save(fake_build(one_sample((struct fake_layout){.attr_size = 4096})));
	assert_lines(OUTPUT(capped("script " INPUT)), 1);
	save(fake_build(one_sample((struct fake_layout){.attr_size = 4104})));
	check_refused("script " INPUT, 1, "at offset 16");
}

TEST(events_that_keep_changing)
{
	save_pipe_with_events(4000, true);
	assert_lines(OUTPUT(capped("script -F time " INPUT)), 4000);
	save_pipe_with_events(4200, true);
	check_refused("script " INPUT, 1, "change more than 4096 times");
}

TEST(the_number_of_jobs)
{
	save(small_file(FAKE_FILE));
	assert_lines(OUTPUT(ANYPERF("script", "--jobs", "256", INPUT)), 1);
	check_refused("script --jobs 257 " INPUT, 2, "256");
}
