#include "report/scene.h"

static void record(enum fake_form form)
{
	struct fake *fake = SCENE(true, .form = form);

	SAMPLE(fake, "main a");
	fake_save(fake, "run.data");
}

TEST(a_browser_opens_only_on_a_desktop_and_without_o)
{
	record(FAKE_FILE);
	write_text("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>opened\n");
	assert_text(
		OUTPUT(shell(
			"chmod +x bin/xdg-open && PATH=$PWD/bin:$PATH && cp run.data last.data && "
			"$ANYPERF view run.data && DISPLAY=:9 $ANYPERF view run.data -o a.html && "
			"WAYLAND_DISPLAY=w $ANYPERF view last.data && "
			"timeout 60 sh -c 'until grep -qs last opened; do sleep 0.01; done' && "
			"cat opened && stat -c %a run.data.html")),
		"./last.data.html\n600\n");
}

TEST(the_output_is_never_an_input)
{
	record(FAKE_FILE);
	assert_status(ANYPERF("view", "run.data", "-o", "run.data"), 2);
	assert_status(ANYPERF("diff", "run.data", "run.data", "-o", "run.data"), 2);
}

TEST(a_pipe_gives_a_page_and_unnamed_samples_count_once)
{
	record(FAKE_PIPE);

	struct run run = ANYPERF_PIPED("run.data", "view", "-o", "-");

	assert_contains(OUTPUT(run), "default-src 'none'");
	assert_contains(run.err, "100.00% of the samples");
}

TEST(the_page_is_the_same_for_any_number_of_threads)
{
	const char *input = fixture("ppc64/fp.data"), *root = fixture("ppc64/sysroot");

	assert_text(OUTPUT(ANYPERF("view", input, "--symfs", root, "--jobs=1", "-o", "-")),
		    OUTPUT(ANYPERF("view", input, "--symfs", root, "--jobs=4", "-o", "-")));
}
