/* The format, against unzip and Python's zipfile, and what damage to it costs. */
#include "format/packed/archive.h"

#include <fcntl.h>
#include <unistd.h>

#include "format/packed/packer.h"
#include "pack/scene.h"

static const char *python(const char *statements)
{
	return OUTPUT(RUN("python3", "-c", formatted("from zipfile import *\n%s", statements)));
}

TEST(the_recording_is_unchanged_and_a_zip_follows)
{
	SCENE();
	assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 0);

	struct bytes plain = read_file("perf.data"), packed = read_file("run.data");

	assert_memory_equal(packed.data, plain.data, plain.size);
	assert_memory_equal(packed.data + plain.size, "PK\3\4", 4);
	assert_text(OUTPUT(RUN("unzip", "-tq", "run.data")),
		    "No errors detected in compressed data of run.data.\n");
	assert_shell("unzip -p run.data elf/" AN_ID " | cmp - root/app");
	assert_text(manifest_of("run.data"),
		    OUTPUT(RUN("unzip", "-p", "run.data", "manifest.copy")));
	assert_contains(manifest_of("run.data"),
			"elf elf/" AN_ID " verified " AN_ID " 0:0:0:0 /app\n");
	assert_contains(manifest_of("run.data"), " given - 0:0:5:0 /lib.so\n");
	assert_int_equal(offset_of(packed, "\177ELF") % 64, 0);
}

/* The counts are from the recording machine's own report. */
TEST(a_file_of_version_1_opens_whole)
{
	copy_file(fixture("packed/v1.data"), "v1.data");

	const char *names = squeezed(OUTPUT(ANYPERF("script", "-G", "-F", "ip,sym", "v1.data")));

	assert_lines(names, 127);
	assert_lines(lines_with(names, "heavy"), 43);
	assert_lines(lines_with(names, "in_thread"), 21);
	assert_lines(lines_with(names, "copy_mc_generic"), 2);
	assert_contains(manifest_of("v1.data"), "anyperf-pack 1\n");
	assert_text(OUTPUT(ANYPERF("unpack", "v1.data", "tree")),
		    "opt/workload/fp/workload\nkallsyms\n");
	assert_shell("unzip -p v1.data 'elf/*' | cmp - tree/opt/workload/fp/workload");
}

/* After a hole of `start` bytes, members that hold their own paths. */
static void check_large_archive(u64 start, unsigned count)
{
	int fd = open("large.zip", O_CREAT | O_TRUNC | O_RDWR | O_CLOEXEC, 0600);
	struct packer packer = {0};
	struct archive *archive;
	struct bytes content;

	for (unsigned i = 0; i < count; i++) {
		const char *path = formatted("/%u.c", i);

		assert_null(packer_add(&packer, (struct packed_entry){PACKED_SOURCE, path},
				       bytes_of(path)));
	}
	REQUIRE(lseek(fd, (off_t)start, SEEK_SET) >= 0 && packer_write(&packer, fd, start));
	packer_free(&packer);
	assert_shell("unzip -tq large.zip");
	assert_text(
		python("z = ZipFile('large.zip'); print(len(z.namelist()), z.infolist()[0].header_offset)"),
		formatted("%u %" PRIu64 "\n", count + 2, start));
	assert_null(archive_open(fd, start, (u64)lseek(fd, 0, SEEK_END), "large.zip", &archive));
	assert_int_equal(archive_files(archive)->count, count);
	VECTOR_EACH(archive_files(archive), file)
		if (count < 100 || file == &VECTOR_LAST(archive_files(archive)))
			REQUIRE(packed_file_content(file, &content) &&
				bytes_equal(content, bytes_of(file->entry.path)));
	archive_close(archive);
	close(fd);
}

TEST(more_members_than_16_bits_count)
{
	check_large_archive(104, 66000);
}

TEST(offsets_around_and_past_4_gib)
{
	skip_without_mappings_past_4_gib();
	check_large_archive(UINT32_MAX - 1000ULL, 10);
	check_large_archive(UINT32_MAX, 3);
	check_large_archive(5ULL << 30, 3);
}

/* The scene's members, by Python's reading of the whole file. */
enum { NAMES = 4, MEMBERS = NAMES + 2 };

static struct member {
	size_t header, content, end;
	const char *function; /* that it names; NULL for a manifest */
} members[MEMBERS];

static struct bytes pack_and_measure(void)
{
	static const char *const functions[NAMES] = {"in_app", "in_lib", "in_jit", "in_kernel"};

	scene_pack();

	struct bytes file = read_file("run.data");
	char *numbers = (char *)python(
		"z = ZipFile('run.data'); all = z.infolist()\n"
		"for m, end in zip(all, [m.header_offset for m in all[1:]] + [z.start_dir]):\n"
		"  print(m.header_offset, end - m.file_size, end)");

	assert_lines(numbers, MEMBERS);
	for (struct member *m = members; m < members + MEMBERS; m++) {
		*m = (struct member){.header = strtoul(numbers, &numbers, 10)};
		m->content = strtoul(numbers, &numbers, 10);
		m->end = strtoul(numbers, &numbers, 10);
		for (size_t i = 0; i < NAMES; i++)
			if (memmem(file.data + m->content, m->end - m->content, functions[i],
				   strlen(functions[i])))
				m->function = functions[i];
	}
	return file;
}

static size_t count_whole_files(int fd, u64 end, struct notes *notes)
{
	struct archive *archive;
	struct bytes content;
	size_t whole = 0;

	assert_null(archive_open(fd, members[0].header, end, "run.data", &archive));
	VECTOR_EACH(archive_files(archive), file)
		whole += packed_file_content(file, &content);
	archive_add_notes(archive, notes);
	archive_close(archive);
	return whole;
}

TEST(every_cut_keeps_the_members_before_it)
{
	struct bytes file = pack_and_measure();
	int fd = open("run.data", O_RDWR | O_CLOEXEC);

	for (size_t end = file.size; end >= members[0].header; end--) {
		struct notes notes = {0};
		size_t before = 0;

		for (const struct member *m = members; m < members + MEMBERS; m++)
			before += m->function && m->end <= end;
		REQUIRE(ftruncate(fd, (off_t)end) == 0);
		assert_int_equal(count_whole_files(fd, end, &notes), before);
		assert_int_equal(notes.damaged, end < file.size && end > members[0].header);
		text_free(&notes.lines);
	}
	close(fd);
}

TEST(a_cut_is_told_and_mended_by_packing_again)
{
	struct bytes file = pack_and_measure();

	write_file("cut.data", file.data, members[2].content + 1);

	struct run run = SCRIPT("cut.data");

	assert_status(run, 3);
	assert_contains(run.err, "cut short among its packed files");
	assert_contains(run.out, members[1].function);
	assert_int_equal(count_occurrences(run.out, "in_"), 1);
	SCENE();
	assert_status(ANYPERF("pack", "cut.data", "-o", "again.data", SCENE_FLAGS), 3);
	assert_shell("cmp run.data again.data");
}

static void check_changed_byte(struct bytes file, size_t at, u8 flip)
{
	((u8 *)file.data)[at] ^= flip;
	write_file("changed.data", file.data, file.size);
	((u8 *)file.data)[at] ^= flip;

	struct run run = SCRIPT("changed.data");

	if (run.status != 3)
		assert_names(run, SCENE_NAMES);
	for (const struct member *m = members; m < members + MEMBERS; m++) {
		if (m->function && (at < m->header || at >= m->end))
			assert_contains(run.out, m->function);
		if (m < members + MEMBERS - 1 && at >= m->content && at < m->end) {
			assert_status(run, 3);
			assert_contains(run.err, "damaged");
			assert_int_equal(count_occurrences(run.out, "in_"), NAMES - !!m->function);
		}
	}
}

TEST(a_changed_byte_costs_at_most_its_member)
{
	struct bytes file = pack_and_measure();
	struct random random = {5};

	for (size_t at = 0; at < ZIP_LOCAL_SIZE + 2; at++)
		for (size_t i = 0; i < 3; i++)
			check_changed_byte(file, members[i].header + at,
					   (u8)(1 + random_below(&random, 255)));
	for (int round = 0; round < 100; round++)
		check_changed_byte(file,
				   members[0].header +
					   random_below(&random, file.size - members[0].header),
				   (u8)(1 + random_below(&random, 255)));
}

TEST(an_archive_inside_a_damaged_member_hides_nothing)
{
	SCENE();
	python("with ZipFile('root/app', 'a') as z: z.writestr('resource', 'text')");
	assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 0);
	scene_remove_files();
	python("at = ZipFile('run.data').getinfo('elf/" AN_ID "').header_offset\n"
	       "with open('run.data', 'r+b') as f: f.seek(at); f.write(b'xx')");
	assert_names(SCRIPT("run.data"), "[unknown] in_lib+0x0 in_jit+0x0 in_kernel+0x0");
}

/* Appends an archive to the scene's perf.data as another writer would. */
static void append_archive(const char *manifest)
{
	SCENE();
	write_text("manifest", manifest);
	python("with ZipFile('perf.data', 'a') as z: z.write('manifest'); z.write('root/app', 'x')");
}

TEST(unknown_kinds_and_columns_are_skipped)
{
	append_archive("anyperf-pack 1\nhologram x given - 0:0:0:0 /app\nshort line\n"
		       "elf x verified " AN_ID " 0:0:0:0 /app more\n");
	assert_names(SCRIPT(), "in_app+0x0 [unknown] [unknown] [unknown]");
}

TEST(a_newer_version_is_neither_misread_nor_dropped)
{
	append_archive("anyperf-pack 2\nelf x verified " AN_ID " 0:0:0:0 /app\n");
	assert_lacks(OUTPUT(SCRIPT()), "in_app");
	assert_contains(SCRIPT().err, "format version 2, and need a newer anyperf");
	assert_names(SCRIPT(SCENE_FLAGS), SCENE_NAMES);
	assert_status(ANYPERF("pack", "-o", "run.data"), 1);
	assert_status(ANYPERF("unpack", "perf.data", "tree"), 1);
	assert_shell("! test -e run.data && ! test -e tree");
}
