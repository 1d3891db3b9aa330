/* The seeds that are files for the scene: generated code, kernel symbols, and archives of them. */
#include "base/cursor.h"
#include "base/file.h"
#include "format/packed/packer.h"
#include "fuzz/seeds/seeds.h"
#include "fuzz/views.h"
#include "jit/made_dump.h"

enum { MAP_PID = 8, UNWINDING = 4 };

#define KERNEL UINT64_C(0xffffffff81000000)

static const char map[] =
	"10000 40 first\n0x10020 0x80 LazyCompile:*second a.js:3\n10100 20 third\n";
static const char kallsyms[] = "ffffffff81000000 T _text\n"
			       "ffffffff81000000 T _stext\n"
			       "ffffffff81000010 W weak\n"
			       "ffffffff81000010 t .local.cold\n"
			       "ffffffff81000800 T _etext\n"
			       "ffffffff81000900 D _edata\n"
			       "ffffffff81002000 t read\t[ext4]\n"
			       "ffffffff81002100 d table\t[ext4]\n"
			       "ffffffff81004000 t bpf_prog_1\t[bpf]\n";

static void make_scene(void)
{
	struct fake *fake = FAKE();
	struct blob stack = {0};

	FAKE_EVENT(fake, .name = "cpu-clock", .user_regs = BIT(6) | BIT(7) | BIT(8),
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN |
				  PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	use_monotonic_clock(fake);
	map_kernel(fake, KERNEL, 0x1000);
	map_module(fake, "/lib/modules/ext4.ko", KERNEL + 0x2000, 0x1000);
	MAP_PROGRAM(fake, .path = SCENE_PROGRAM);
	ANNOUNCE(fake, .time = 1, .path = SCENE_JITDUMP);
	FAKE_MMAP(fake, .pid = MAP_PID, .start = CODE, .size = CODE_AREA, .path = "//anon");
	for (u64 i = 0; i < 4; i++)
		blob_u64(&stack, CODE + 0x110);
	for (u64 i = 0; i < 8; i++) {
		u64 ip = i < 7 ? CODE + 4 + i / 2 * 0x80 : MAPPED_TEXT;

		FAKE_SAMPLE(fake, .pid = i % 2 && i < 7 ? MAP_PID : PID, .time = 200 + 50 * i,
			    .kernel = true, .ip = KERNEL + 0x10,
			    .chain = LIST(PERF_CONTEXT_KERNEL, KERNEL + 0x10 + i * 0x1000),
			    .user_regs = LIST(0x7008, 0x7000, ip),
			    .stack = {stack.data, stack.size});
	}
	fake_save(fake, SCENE_PATH);
}

static struct blob made_dump(bool big_endian)
{
	struct blob dump = DUMP(big_endian), table = {.big_endian = big_endian};

	blob_u64(&table, 24 + 32);
	blob_u64(&table, 8);
	blob_u64(&table, 0);
	/* A CIE and an FDE for x86-64, whose return address lies 8 bytes up the stack. */
	blob_hex(&table, "1400000000000000017a5200017810011b0c07109001", 24);
	blob_hex(&table, "100000001c000000c0ffffff1c000000", 32);
	dump_load(&dump, 100, CODE + 0x100, 0x20, "caller");
	dump_lines(&dump, CODE, "a.js", LIST(CODE, 3, CODE + 8, 5));
	dump_record(&dump, UNWINDING, 110, table);
	dump_load(&dump, 110, CODE, 0x1c, "leaf");
	dump_move(&dump, 250, 110, CODE, CODE + 0x80, 0x1c);
	dump_load(&dump, 350, CODE + 0xf8, 0x10, "successor");
	return dump;
}

void seeds_jit(void)
{
	make_scene();
	seed_blob("dump", made_dump(false));
	seed_blob("dump-swapped", made_dump(true));
	seed_text("map", map);
	seed_text("mangled", "10000 80 _Z1fI1pIiiES0_IS1_S1_EEvv\n"
			     "10080 80 _RINvC1a1fThhETB7_B7_EFG_RL0_hEuE\n"
			     "10100 80 _D1fFHiiHQeQgZv\n");
}

void seeds_kallsyms(void)
{
	make_scene();
	seed_text("written", kallsyms);
	seed_fixtures(STRINGS("armhf/kallsyms", "ppc64/kallsyms"));
}

static void seed_archive(const char *name, struct packer *packer)
{
	int fd = file_open_temporary();

	REQUIRE(packer_write(packer, fd, read_file(SCENE_PATH).size));
	packer_free(packer);

	struct bytes archive = read_and_close(fd);

	write_file(formatted("seeds/%s", name), archive.data, archive.size);
}

static void add(struct packer *packer, struct packed_entry entry, struct bytes content)
{
	REQUIRE(!packer_add(packer, entry, content));
}

void seeds_packed(void)
{
	const struct blob dump = made_dump(false);
	struct packer texts = {0}, programs = {0};

	make_scene();
	add(&texts, (struct packed_entry){PACKED_JITDUMP, SCENE_JITDUMP, .verified = true},
	    (struct bytes){dump.data, dump.size});
	add(&texts, (struct packed_entry){PACKED_JIT_MAP, SCENE_JIT_MAP}, bytes_of(map));
	add(&texts, (struct packed_entry){PACKED_KALLSYMS, "[kernel.kallsyms]"},
	    bytes_of(kallsyms));
	add(&texts, (struct packed_entry){PACKED_SOURCE, "/work/a b.c"}, bytes_of("int i;\n"));
	seed_archive("texts", &texts);

	struct packed_entry program = {PACKED_ELF, SCENE_PROGRAM, .id = {.size = 20}};

	memset(program.id.bytes, 0x11, program.id.size);
	TINY_ELF("app", .text = 0x1000, .build_id = AN_ID,
		 .all = SYMBOLS(FUNCTION("main", 0x1000, 0x40)));
	add(&programs, program, read_file("app"));
	program.kind = PACKED_DEBUG;
	add(&programs, program, read_file("app"));
	seed_archive("programs", &programs);
}
