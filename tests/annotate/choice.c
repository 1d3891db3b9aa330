#include "annotate/annotate.h"
#include "support/fake.h"

enum { BASE = 0x400000, CODE = 0x401000, CPUID_FEATURE = 9 };

/* Each is one byte of code, with a sample. */
static const char *const symbols[] = {
	"_ZN2ns4workEi", /* ns::work(int) */
	"_ZN2ns4workEd", /* ns::work(double) */
	"_ZN2ns4workEd.cold",
	"_ZN2ns3sumIiEET_S1_", /* int ns::sum<int>(int) */
	"_ZNK2ns1KclEi",       /* ns::K::operator()(int) const */
	"_ZN2ns1KD2Ev",	       /* ns::K::~K() */
	"_ZN2ns4readEv",       /* ns::read() */
	"read",
	"scan.isra.0",
};

static void record(void)
{
	struct fake *fake = FAKE();
	const char *source = "";

	skip_unless_x86_64();
	FAKE_EVENT(fake, .name = "cycles");
	FAKE_MMAP(fake, .pid = 7, .start = BASE, .size = 0x2000, .path = "/app");
	for (size_t i = 0; i < COUNT_OF(symbols); i++) {
		source = formatted("%s%s: ret\n.size %s, 1\n", source, symbols[i], symbols[i]);
		FAKE_SAMPLE(fake, .pid = 7, .time = 1 + i, .ip = CODE + i);
	}
	fake_save(fake, "perf.data");
	write_text("app.s", source);
	assert_status(shell("mkdir root && cc -g -nostdlib -static -no-pie -Wl,-e0,-Ttext=0x401000 "
			    "-o root/app app.s"),
		      0);
}

static void assert_chooses(const char *name, unsigned index)
{
	assert_contains(squeezed(OUTPUT(ANNOTATE("-n", "-s", name))),
			formatted("1 : %x: ret", CODE + index));
}

TEST(parameters_or_a_mangled_name_pick_an_overload)
{
	record();
	assert_chooses("ns::work(int)", 0);
	assert_chooses("work(int)", 0);
	assert_chooses("ns::work(double)", 1);
	assert_chooses("_ZN2ns4workEd", 1);
	assert_chooses("_ZN2ns4workEd.cold", 2);
	assert_chooses("int ns::sum<int>(int)", 3);
	assert_chooses("ns::sum<int>(int)", 3);
	assert_chooses("ns::K::operator()(int) const", 4);
	assert_chooses("ns::K::operator()(int)", 4);
}

TEST(a_name_may_be_short_but_the_closest_wins)
{
	record();
	assert_chooses("sum", 3);
	assert_chooses("ns::K::operator()", 4);
	assert_chooses("~K", 5);
	assert_chooses("ns::read", 6);
	assert_chooses("read", 7);
	assert_chooses("scan", 8);
	assert_status(ANNOTATE("K"), 1);
	assert_status(ANNOTATE("int"), 1);
	assert_status(ANNOTATE("-s", ""), 2);
}

TEST(candidates_have_their_parameters_and_sources)
{
	record();

	const char *text = ANNOTATE("ns::work").err;

	assert_contains(text, "ns::work#1 is ns::work(int) at");
	assert_contains(text, "/app.s:1\n");
	assert_contains(text, "ns::work#3 is ns::work(double) [clone .cold] at");
	assert_chooses("ns::work#2", 1);
	assert_contains(ANNOTATE("ns::work(char)").err, "ns::work(int) in /app has a similar name");
}

static void save_raw_code(const char *path, const char *cpu_id)
{
	struct fake *fake = FAKE();

	FAKE_EVENT(fake, .name = "rc0", .type = PERF_TYPE_RAW, .config = 0xc0);
	blob_sized_string(fake_feature(fake, CPUID_FEATURE), cpu_id);
	FAKE_MMAP(fake, .pid = 7, .start = BASE, .size = 0x2000, .path = "/app");
	FAKE_SAMPLE(fake, .pid = 7, .time = 1, .ip = CODE);
	fake_save(fake, path);
}

TEST(a_raw_code_adds_up_only_where_it_means_the_same)
{
	record();
	save_raw_code("a.data", "GenuineIntel,6,15,11");
	save_raw_code("b.data", "GenuineIntel,6,15,11");
	save_raw_code("unknown.data", "GenuineIntel,6,250,0");

	const char *text = OUTPUT(ANNOTATE("a.data", "b.data", "unknown.data"));

	assert_contains(text, "% of INST");
	assert_contains(text, ", 2 of 2 samples\n");
	assert_contains(text, "% of rc0, 1 of 1 samples\n");
}
