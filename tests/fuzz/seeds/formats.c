#include "fuzz/seeds/seeds.h"
#include "tracepoint/event.h"

static const char *const print_formats[] = {
	"\"%-5d %#06lx %*.*s %c %%\", REC->n, REC->p, REC->n, 2, REC->b, 'x'",
	"\"%lld\", (s64)(REC->n / 2 % 4 << 3 | ~REC->p) * -sizeof(long) >= 1ULL ? !REC->n : 07",
	"\"%d %d %u\", REC->b[REC->n], *(REC->b + 1), ((u32 *)__get_dynamic_array(d))[1]",
	"\"%s %s\", __print_array(REC->b, REC->n, 2), __print_dynamic_array(d, sizeof(u32))",
	"\"%s %s\", __print_hex(REC->b, 3), __print_hex_dump(\"\", 0, 16, 1, &REC->b[1], 2, false)",
	"\"%s %s %s\", REC->p ? \"a\" \"\\n\" : __get_rel_str(r), __get_str(d), REC->p + 1",
	"\"%s\", __print_flags(REC->n, \"|\", {3, \"AB\"}, {((gfp_t)1) << 2, \"C\"}, {0, ((void *)0)})",
	"\"%s\", __print_symbolic(__builtin_expect(REC->n, 1), {-2, \"A\"}, {SOME, \"B\"}, { })",
	"\"%llu.%09u\", __print_ns_to_secs(REC->p), __print_ns_without_secs(REC->p)",
	"\"%pS %ps %pB %p %pe\", REC->p, REC->p, REC->p, REC->p, (void *)-12L",
	"\"%pI4l %pI6c %pISpc %pmR\", &REC->n, REC->b, __get_sockaddr(d), REC->b",
	"\"%pUL %*phD %*pbl %s\", REC->b, 3, REC->b, 12, REC->b, __get_bitmask(d)",
	"\"%d\", ({int x = REC->n; typeof(x) y = x + 1; __builtin_choose_expr(1, x, y);})",
	"\"%p %lu\", ((struct page *)vmemmap_base) + REC->p, jiffies_to_msecs(REC->n)",
};

static const char *const filters[] = {
	"n == 3 && (p & 0x10 || !(n < -1))",
	"b ~ \"s*[a-z]?\" || r != 'rel' || p == text",
	"p.function == function && comm == app && cpu > 0",
	"d & CPUS{0-3,7} || CPU & CPUS{1}",
};

static void seed(const char *name, struct made_event event, const char *print_format,
		 const char *filter)
{
	struct blob blob = {0};

	blob_string(&blob, formatted("name: %s\nID: 1\nformat:\n%s\nprint fmt: %s\n", event.name,
				     event.fields, print_format));
	blob_string(&blob, filter);
	blob_string(&blob, "0x9000 : \"text %d %s %pS %*llx %pI4\\n\"\n");
	blob_append(&blob, &event.payload);
	seed_blob(name, blob);
}

/* These have printers of their own. */
static void seed_ftrace_entry(const char *name, const char *last_field)
{
	struct made_event event = LITTLE_64;

	event.name = name;
	add_unsigned(&event, "unsigned long ip", 8, 0x1000);
	add_unsigned(&event, "int size", 4, 2);
	add_unsigned(&event, "const char * fmt", 8, 0x9000);
	add_unsigned(&event, "const char * str", 8, 0x9000);
	declare(&event, last_field, 0, false);
	blob_string(&event.payload, "a string that is as long as a few words");
	seed(name, event, "\"%s\", REC->buf", "");
}

void seeds_formats(void)
{
	struct made_event event = LITTLE_64;

	add_signed(&event, "int n", 4, 3);
	add_unsigned(&event, "const char * p", 8, 0x9000);
	add_bytes(&event, "char b[16]", "sixteen bytes...", 16);
	add_dynamic(&event, "__data_loc u8[] d", "\2\0\0\x50\1\2\3\4\0\0\0\0\0\0\0", 16);
	add_dynamic(&event, "__rel_loc char[] r", "rel", 4);
	for (size_t i = 0; i < COUNT_OF(print_formats); i++)
		seed(formatted("print-%zu", i), event, print_formats[i],
		     filters[i % COUNT_OF(filters)]);
	seed_ftrace_entry("print", "char buf[]");
	seed_ftrace_entry("bputs", "char buf[]");
	seed_ftrace_entry("bprint", "u32 buf[]");
	seed_ftrace_entry("kernel_stack", "unsigned long caller[]");
}
