/* The tree that unpack writes, and what stock perf makes of it. */
#include "lines/subject.h"
#include "pack/scene.h"

TEST(the_tree_gives_the_same_names)
{
	scene_pack();
	for (int again = 0; again < 2; again++) {
		struct run run = ANYPERF("unpack", "run.data", "tree");

		assert_lines(OUTPUT(run), 4);
		assert_text(run.err, "");
	}
	assert_names(SCRIPT("--symfs", "tree", "--kallsyms", "tree/kallsyms"), SCENE_NAMES);
	assert_text(OUTPUT(RUN("find", "tree", "-perm", "/077")), "");
	assert_contains(ANYPERF("unpack", "perf.data", "tree").err, "no packed files");
	assert_status(ANYPERF("unpack", "run.data"), 2);
}

TEST(no_path_leads_out)
{
	write_program("app", "in_app", NULL);
	write_text("root/x/file", "");
	RECORD_ONE(.path = "/x/./../../app");
	assert_shell("$ANYPERF pack --symfs root -o run.data && rm app && mkdir out");
	assert_text(OUTPUT(ANYPERF("unpack", "run.data", "out/tree")), "app\n");
	assert_text(OUTPUT(RUN("find", ".", "-name", "app")), "./out/tree/app\n");
}

TEST(links_are_not_followed_and_files_not_replaced)
{
	scene_pack();
	write_text("tree/lib.so", "mine");
	assert_shell("mkdir outside && ln -s ../outside tree/tmp && ln -s ../outside/app tree/app");

	struct run run = ANYPERF("unpack", "run.data", "tree");

	assert_lines(OUTPUT(run), 4);
	assert_lines(lines_with(run.err, "something else is at"), 3);
	assert_text(read_text("tree/lib.so"), "mine");
	assert_text(OUTPUT(RUN("ls", "-A", "outside")), "");
}

TEST(a_damaged_member_is_not_written)
{
	scene_pack();

	struct bytes file = read_file("run.data");

	((u8 *)file.data)[offset_of(file, "in_app")]++;
	write_file("run.data", file.data, file.size);

	struct run run = ANYPERF("unpack", "run.data", "tree");

	assert_status(run, 3);
	assert_contains(run.err, "for /app is damaged");
	assert_text(OUTPUT(RUN("ls", "-A", "tree")), "kallsyms\nlib.so\ntmp\n");
}

TEST(perf_reads_the_packed_file_and_takes_names_from_the_tree)
{
	skip_without("perf");
	copy_file(fixture("s390x/flat.data"), "perf.data");
	assert_status(RUN("cp", "-r", fixture("s390x/sysroot"), "root"), 0);
	copy_file(fixture("s390x/kallsyms"), "kallsyms");
	assert_status(ANYPERF("pack", "-o", "run.data", SCENE_FLAGS), 0);
	assert_status(ANYPERF("unpack", "run.data", "tree"), 0);

	struct run plain = RUN("perf", "script", SCENE_FLAGS);
	struct run packed = RUN("perf", "script", "-i", "run.data", "--symfs", "tree", "--kallsyms",
				"tree/kallsyms");

	assert_text(OUTPUT(packed), OUTPUT(plain));
	assert_text(packed.err, plain.err);
	assert_lacks(lines_with(packed.out, "/workload)"), "[unknown]");
	assert_lacks(lines_with(packed.out, "kallsyms"), "[unknown]");
	assert_contains(packed.out, "/workload)");
}
