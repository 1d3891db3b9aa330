/* Many threads give what one gives. Under ThreadSanitizer, this finds their races. */
#include "base/cursor.h"
#include "damage/uses.h"
#include "support/blob.h"

enum { DATA_OFFSET_AT = 40, DATA_SIZE_AT = 48, FEATURES_AT = 72, HEADER_SIZE = 104 };
enum { SECTION_SIZE = 16, RECORD_SIZE_AT = 6, SAMPLE = 9 };

/* The file-mode recording with each sample repeated, so that it fills many batches. */
static struct bytes lengthened(struct bytes file, unsigned times)
{
	bool big_endian = *file.data == '2';
	size_t start = (size_t)load_u64(file.data + DATA_OFFSET_AT, big_endian);
	size_t end = start + (size_t)load_u64(file.data + DATA_SIZE_AT, big_endian);
	struct blob longer = {.big_endian = big_endian};

	blob_bytes(&longer, file.data, start);
	for (size_t at = start, size; at < end; at += size) {
		size = load_u16(file.data + at + RECORD_SIZE_AT, big_endian);
		for (unsigned left = load_u32(file.data + at, big_endian) == SAMPLE ? times : 1;
		     left; left--)
			blob_bytes(&longer, file.data + at, size);
	}

	size_t growth = longer.size - end, entry = longer.size;

	blob_patch(&longer, DATA_SIZE_AT, longer.size - start, sizeof(u64));
	blob_bytes(&longer, file.data + end, file.size - end);
	for (size_t at = FEATURES_AT; at < HEADER_SIZE; at++)
		for (int left = __builtin_popcount(file.data[at]); left;
		     left--, entry += SECTION_SIZE)
			blob_patch(&longer, entry,
				   load_u64(longer.data + entry, big_endian) + growth, sizeof(u64));
	return (struct bytes){longer.data, longer.size};
}

static void check_use(const struct use *use, const char *flags, bool must_succeed)
{
	clear_results();

	struct run one = run_command(use_command(use, formatted("%s --jobs 1", flags)));
	const char *files = results();

	clear_results();

	struct run many = run_command(use_command(use, formatted("%s --jobs 4", flags)));

	assert_status(one, !must_succeed && one.status == 1);
	assert_status(many, one.status);
	assert_text(many.out, one.out);
	assert_text(many.err, one.err);
	if (strcmp(results(), files) != 0)
		FAIL("%s wrote other bytes", use->words);
}

static void check_uses(struct bytes input, const char *flags)
{
	write_file(INPUT, input.data, input.size);
	/* Not every command has a use for every recording, but `script` has. */
	EACH_USE(use)
		if (use->traits & NAMES)
			check_use(use, flags, use == uses);
}

static void check_fixture(const char *name, unsigned times)
{
	check_uses(lengthened(read_unwrapped(fixture(name)), times), flags_for(fixture(name)));
}

TEST(samples_without_stacks)
{
	check_fixture("armhf/flat.data", 60);
}

TEST(call_chains)
{
	check_fixture("ppc64/fp.data", 60);
}

TEST(stack_copies_and_inlined_functions)
{
	check_fixture("s390x/dwarf.data.xz", 40);
}

TEST(tracepoints)
{
	check_fixture("s390x/sched.data", 60);
}

TEST(packed_files)
{
	const char *path = fixture("armhf/dwarf.data.xz");

	check_uses(packed_form(lengthened(read_unwrapped(path), 40), flags_for(path)), "");
}

TEST(recordings_that_share_their_binaries)
{
	const char *flags = flags_for(fixture("ppc64/"));

	for (const char *const *command = STRINGS("script", "report", "doctor"); *command;
	     command++) {
		const char *words = formatted("%s machine/fp.data machine/dwarf.data.xz "
					      "machine/zstd.data machine/trace-v7.dat.xz",
					      *command);

		check_use(&(struct use){words, NAMES}, flags, true);
	}
}

TEST(a_listing)
{
	const char *folder = fixture("");

	assert_text(OUTPUT(ANYPERF("ls", "-r", "--comm", "workload", "--jobs", "4", folder)),
		    OUTPUT(ANYPERF("ls", "-r", "--comm", "workload", "--jobs", "1", folder)));
}
