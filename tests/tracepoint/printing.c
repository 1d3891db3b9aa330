/* Print formats. The expected texts follow from C and from the kernel's printk-formats.rst. */
#include "tracepoint/event.h"

#define assert_prints(event, expected, ...) assert_text(printed(event, #__VA_ARGS__), expected)

/* The formats are kept as a kernel has them. */
/* clang-format off */

TEST(conversions_take_flags_widths_and_sizes)
{
	struct made_event e = LITTLE_64;

	add_signed(&e, "int n", 4, -42);
	add_unsigned(&e, "u16 u", 2, 300);
	assert_prints(&e, "-42 4294967254 ffffffd6", "%i %u %x", REC->n, REC->n, REC->n);
	assert_prints(&e, "[  -42|-42  |-0042| -042]", "[%5d|%-5d|%05d|%5.3d]", REC->n, REC->n, REC->n, REC->n);
	assert_prints(&e, "+300  300 0454 0X12C 0x012c", "%+d % d %#o %#X %#06x", REC->u, REC->u, REC->u, REC->u, REC->u);
	assert_prints(&e, "44 65494 0x0", "%hhu %hu %#x", REC->u, REC->n, 0);
	assert_prints(&e, "[  7|7  |ab|  x] 100%", "[%*d|%*d|%.*s|%3c] 100%%\n", 3, 7, -3, 7, 2, "abc", 'x');
}

TEST(a_long_is_that_of_the_kernel)
{
	struct made_event narrow = BIG_32, wide = LITTLE_64;
	const char *format = "\"%ld %lx %zu %d %llx\", REC->n, -1L, sizeof(void *), REC->n != -1UL, -1LL";

	add_unsigned(&narrow, "unsigned long n", 4, 0xffffffff);
	add_unsigned(&wide, "unsigned long n", 8, 0xffffffff);
	assert_text(printed(&narrow, format), "-1 ffffffff 4 0 ffffffffffffffff");
	assert_text(printed(&wide, format), "4294967295 ffffffffffffffff 8 1 ffffffffffffffff");
}

/* This machine's compiler gives the expected value. */
#define assert_as_in_c(event, ...) \
	assert_text(printed(event, "\"%lld\", (long long)(" #__VA_ARGS__ ")"), formatted("%lld", (long long)(__VA_ARGS__)))

TEST(arithmetic_is_that_of_c)
{
	struct { s32 i; u32 u; u8 b; s64 l; } values = {-7, 4000000000, 200, -5000000000}, *REC = &values; /* NOLINT(readability-identifier-naming) */
	struct made_event e = BIG_32;

	add_signed(&e, "int i", 4, REC->i);
	add_unsigned(&e, "u32 u", 4, REC->u);
	add_unsigned(&e, "u8 b", 1, REC->b);
	add_signed(&e, "s64 l", 8, REC->l);
	assert_as_in_c(&e, REC->i / 2 * 10 + REC->i % 4 - 3 - 2);
	assert_as_in_c(&e, REC->i / 2U);
	assert_as_in_c(&e, REC->u + REC->u);
	assert_as_in_c(&e, -REC->u + REC->l);
	assert_as_in_c(&e, (REC->i >> 1) + (REC->b << 8) + ~REC->b);
	assert_as_in_c(&e, (signed char)REC->b + (unsigned short)REC->i + (bool)REC->b);
	assert_as_in_c(&e, REC->u & (0x100 | 0x800 | 010));
	assert_as_in_c(&e, (REC->i < 0) + 2 * (REC->l <= REC->u) + 4 * !REC->b + 8 * (0 || REC->i));
	assert_as_in_c(&e, REC->b > 200 ? 1 : REC->b >= 200 ? -2 : 3);
	assert_as_in_c(&e, 0x80000000 + 0x80000000 + 2147483648);
	assert_as_in_c(&e, ({ int x = (REC)->i; typeof(REC->b) y = 300 - 45; x < y ? x * y : y; }));
	assert_as_in_c(&e, __builtin_expect(REC->i, 0) + __builtin_bswap16(REC->b));
	assert_prints(&e, "4294967289 0", "%lld %d", REC->b ? REC->i : REC->u, REC->i < 1U);
}

TEST(arrays_are_indexed_and_pointed_into)
{
	struct made_event e = BIG_32;

	add_bytes(&e, "u16 a[3]", "\0\1\0\2\1\0", 6);
	add_dynamic(&e, "__data_loc u32[] d", "\0\0\0\5\0\0\0\6", 8);
	add_unsigned(&e, "u8 i", 1, 2);
	assert_prints(&e, "1 256 2 6 ?", "%d %d %d %zu %d", REC->a[0], REC->a[REC->i], *(REC->a + 1), sizeof(REC->a), REC->a[3]);
	assert_prints(&e, "6 8", "%u %u", ((u32 *)__get_dynamic_array(d))[1], __get_dynamic_array_len(d));
	assert_prints(&e, "{0x1,0x2} {0x5,0x6}", "%s %s", __print_array(REC->a, REC->i, 2), __print_dynamic_array(d, sizeof(u32)));
	assert_prints(&e, "00 01 00 000100020100", "%s %s", __print_hex(REC->a, 3), __print_hex_str(REC->a, 99));
	assert_prints(&e, "00 02", "%s", __print_hex_dump("", 0, 16, 1, &REC->a[1], 2, false));
}

TEST(strings_come_from_anywhere_and_are_escaped)
{
	struct made_event e = BIG_32;

	e.strings = "0xc0001000 : \"a \\\"b\\\"\"\n";
	add_bytes(&e, "char full[4]", "full", 4);
	add_dynamic(&e, "__data_loc char[] d", "x\n\033", 4);
	add_dynamic(&e, "__rel_loc char[] r", "rel", 4);
	add_unsigned(&e, "const char * p", 4, 0xc0001000);
	assert_prints(&e, "full x\\n\\x1b [rel  ]", "%s %s [%-5s]", REC->full, __get_str(d), __get_rel_str(r));
	assert_prints(&e, "a \"b\" 0xc0001001 (null)", "%s %s %s", REC->p, REC->p + 1, ((void *)0));
	assert_prints(&e, "ab rel", "%s %s", REC->p ? "a" "b" : "c", !REC->p ? REC->p : __get_rel_str(r));
	assert_text(printed(&e, "\"name=\"%s\", r=\"%s\"\", REC->full, __get_rel_str(r)"), "name=\"full\", r=\"rel\"");
}

TEST(flags_and_symbols_have_names)
{
	struct made_event e = BIG_32;

	add_unsigned(&e, "u32 f", 4, 0x17);
	add_signed(&e, "int s", 4, -2);
	add_unsigned(&e, "u64 w", 8, 0x100000001);
	assert_prints(&e, "AB|C|0x10", "%s", __print_flags(REC->f, "|", {3, "AB"}, {1, "A"}, {(( gfp_t)1) << 2, "C"}, {0, ((void *)0)}, {16, "E"}));
	assert_prints(&e, "[]", "[%s]", __print_flags(0, "|", {0, "NONE"}));
	assert_prints(&e, "ENOENT 0x17", "%s %s", __print_symbolic(REC->s, {-2, "ENOENT"}, { }), __print_symbolic(REC->f, {SOME_ENUM, "X"}));
	assert_prints(&e, "LOW,HIGH", "%s", __print_flags_u64(REC->w, ",", {1, "LOW"}, {1ULL << 32, "HIGH"}));
	assert_prints(&e, "4.294967297", "%llu.%09u", __print_ns_to_secs(REC->w), __print_ns_without_secs(REC->w));
}

/* timer_start: the bits around the flags hold a CPU and an index. */
TEST(a_mask_in_parentheses_stays_whole)
{
	static const struct { u32 flags; const char *names; } timers[] = {
		{0x0c000000, ""}, {0x04c80000, "D"}, {0x19200001, "I"}, {0x1e280001, "D|I"},
	};

	for (size_t i = 0; i < COUNT_OF(timers); i++) {
		struct made_event e = LITTLE_64;

		add_unsigned(&e, "unsigned int flags", 4, timers[i].flags);
		assert_prints(&e, timers[i].names, "%s", __print_flags(REC->flags & (0x00040000 | 0x00080000 | 0x00100000 | 0x00200000), "|", {0x00040000, "M"}, {0x00080000, "D"}, {0x00100000, "P"}, {0x00200000, "I"}));
	}
}

TEST(pointers_are_named)
{
	struct made_event e = LITTLE_64;

	assert_prints(&e, "first+0x1b first 0x5000", "%pS %ps %pF", 0x101b, 0x101b, 0x5000);
	assert_prints(&e, "first+0x100 0x12 (nil)", "%pB %p %p", 0x1100, 0x12, 0);
	assert_prints(&e, "-ENOMEM -517", "%pe %pe", (void *)-12L, (void *)-517L);
}

TEST(pointers_show_what_they_point_to)
{
	struct made_event e = BIG_32;

	add_bytes(&e, "u8 b[16]", "\1\2\3\4\5\6\7\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\x10", 16);
	add_bytes(&e, "u8 six[16]", "\x20\x01\0\0\0\1\0\0\0\0\0\0\0\0\0\x09", 16);
	add_bytes(&e, "u8 mapped[16]", "\0\0\0\0\0\0\0\0\0\0\xff\xff\1\2\3\4", 16);
	add_dynamic(&e, "__data_loc u8[] in", "\0\2\0\x50\x0a\0\0\1", 8);
	add_bytes(&e, "u8 in6[28]", "\0\x0a\0\x16\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\0", 28);
	add_unsigned(&e, "__be32 ip4", 4, 0x7f000001);
	assert_prints(&e, "1.2.3.4 001.002.003.004 4.3.2.1 127.0.0.1", "%pI4 %pi4 %pI4l %pI4", REC->b, REC->b, REC->b, &REC->ip4);
	assert_prints(&e, "0102:0304:0506:0708:090a:0b0c:0d0e:0f10", "%pI6", REC->b);
	assert_prints(&e, "2001:0:1::9 ::ffff:1.2.3.4", "%pI6c %pI6c", REC->six, REC->mapped);
	assert_prints(&e, "10.0.0.1:80 [::1]:22", "%pISpc %pISpc", __get_sockaddr(in), REC->in6);
	assert_prints(&e, "01:02:03:04:05:06 060504030201", "%pM %pmR", REC->b, REC->b);
	assert_prints(&e, "01020304-0506-0708-090a-0b0c0d0e0f10", "%pU", REC->b);
	assert_prints(&e, "04030201-0605-0807-090A-0B0C0D0E0F10", "%pUL", REC->b);
	assert_prints(&e, "01-02-03 01 02", "%*phD %2ph", 3, REC->b, REC->b);
}

TEST(bitmaps_are_made_of_the_kernels_longs)
{
	struct made_event narrow = BIG_32, wide = made_event(true, 8);
	const char *format = "\"%s %*pbl %*pb\", __get_bitmask(m), 64, __get_dynamic_array(m), 12, __get_dynamic_array(m)";

	add_dynamic(&narrow, "__data_loc unsigned long[] m", "\0\0\0\x17\0\0\0\1", 8);
	add_dynamic(&wide, "__data_loc unsigned long[] m", "\0\0\0\1\0\0\0\x17", 8);
	assert_text(printed(&narrow, format), "00000001,00000017 0-2,4,32 017");
	assert_text(printed(&wide, format), "00000001,00000017 0-2,4,32 017");
}

TEST(what_the_recording_lacks_is_not_guessed)
{
	struct made_event e = LITTLE_64;

	add_unsigned(&e, "unsigned long pfn", 8, 16);
	add_unsigned(&e, "unsigned long when", 8, 250);
	assert_prints(&e, "page=? pfn=16", "page=%p pfn=%lu", ((struct page *)vmemmap_base) + (REC->pfn), REC->pfn);
	assert_prints(&e, "16 age=? when=250", "%lu age=%lu", REC->pfn, (jiffies - REC->when) / 250);
	assert_prints(&e, "jiffies_to_msecs(250)", "%u", jiffies_to_msecs(REC->when));
	assert_prints(&e, "? 42", "%d %d", 1 / (REC->pfn - 16), REC->ent.pid);
	assert_prints(&e, "? 16", "%d %d", 1 + + * ? 2, REC->pfn);
	assert_prints(&e, "pfn=16 when=250", "%d %d", REC->pfn);
	assert_prints(&e, "pfn=16 when=250", "%y", REC->pfn);
	assert_text(printed(&e, ""), "pfn=16 when=250");
	e.payload.size -= 1;
	assert_prints(&e, "16 ?", "%lu %lu", REC->pfn, REC->when);
}

/* clang-format on */

static char *repeated(const char *part, size_t count)
{
	size_t length = strlen(part);
	char *text = test_alloc(length * count + 1);

	for (size_t i = 0; i < length * count; i++)
		text[i] = part[i % length];
	return text;
}

TEST(endless_expressions_are_given_up)
{
	static const char *const parts[] = {"(", "!", "REC->n+", "1?1:", "f(", "({int x=", "(u8)"};
	struct made_event e = LITTLE_64;

	add_signed(&e, "int n", 4, 1);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		assert_text(printed(&e, formatted("\"%%d\", %s1", repeated(parts[i], 50000))),
			    "n=1");
	assert_text(printed(&e, formatted("\"%%d\", ({int x = REC->n; %s x;})",
					  repeated("int x = x + x + x + x;", 30))),
		    "n=1");
	assert_in_range(strlen(printed(&e, formatted("\"%s\"%s", repeated("%*d", 1000),
						     repeated(", 2000000000, 1", 1000)))),
			1, KIB(300));
}

static struct made_event entry(struct made_event event, const char *name)
{
	event.system = "ftrace";
	event.name = name;
	return event;
}

TEST(trace_printk_is_unpacked)
{
	for (unsigned long_size = 4; long_size <= 8; long_size += 4) {
		struct made_event e = entry(made_event(long_size == 4, long_size), "bprint");

		e.strings = "0x9000 : \"%c %hd %s %lld %*lx %ps %pI4 %d\\n\"\n";
		add_unsigned(&e, "unsigned long ip", long_size, 0x1010);
		add_unsigned(&e, "const char * fmt", long_size, 0x9000);
		declare(&e, "u32 buf[]", 0, false);
		blob_bytes(&e.payload, "x", 2);
		blob_u16(&e.payload, (u16)-3);
		blob_bytes(&e.payload, "word\0\0\0", 8);
		blob_u64(&e.payload, (u64)-5000000000);
		blob_u32(&e.payload, 4);
		blob_number(&e.payload, 0xab, long_size);
		blob_number(&e.payload, 0x1100, long_size);
		blob_string(&e.payload, "1.2.3.4");
		assert_text(printed(&e, ""), "first: x -3 word -5000000000   ab second 1.2.3.4 ?");
		e.strings = "";
		assert_text(printed(&e, ""), "first: fmt=0x9000");
	}
}

TEST(messages_lose_their_last_newline)
{
	struct made_event written = entry(BIG_32, "print"), constant = entry(BIG_32, "bputs");

	add_unsigned(&written, "unsigned long ip", 4, 0x1010);
	declare(&written, "char buf[]", 0, false);
	blob_string(&written.payload, "a\nb\n");
	assert_text(printed(&written, ""), "first: a\\nb");
	constant.strings = "0x9000 : \"100%d\\n\"\n";
	add_unsigned(&constant, "unsigned long ip", 4, 0x1100);
	add_unsigned(&constant, "const char * str", 4, 0x9000);
	assert_text(printed(&constant, ""), "second: 100%d");
}

TEST(a_stack_has_a_frame_a_line)
{
	struct made_event e = entry(BIG_32, "kernel_stack");

	add_signed(&e, "int size", 4, 2);
	declare(&e, "unsigned long caller[8]", 32, false);
	blob_u32(&e.payload, 0x1004);
	blob_u32(&e.payload, 0x1108);
	blob_u32(&e.payload, 0x2000);
	blob_u32(&e.payload, UINT32_MAX);
	assert_text(printed(&e, ""), "<stack trace>\n\t=> first+0x4\n\t=> second+0x8");
	e.name = "user_stack";
	assert_text(printed(&e, ""), "<user stack trace>\n\t=> 0x1004\n\t=> 0x1108\n\t=> 0x2000");
}

TEST(a_probe_has_arrays_of_strings)
{
	struct made_event e = LITTLE_64;

	add_unsigned(&e, "unsigned long __probe_ip", 8, 0x1000);
	declare(&e, "__data_loc char[] argv[2]", 8, true);
	blob_u32(&e.payload, 3 << 16 | 24);
	blob_u32(&e.payload, 3 << 16 | 27);
	blob_bytes(&e.payload, "ls\0-l", 6);
	assert_text(printed(&e, "\"(%lx) argv={\\\"%s\\\",\\\"%s\\\"}\", REC->__probe_ip, "
				"__get_str(argv[0]), __get_str(argv[1])"),
		    "(1000) argv={\"ls\",\"-l\"}");
}
