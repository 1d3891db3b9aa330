/* Attributes and event names, against the layout and the numbers in the kernel's header. */
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "event/name.h"
#include "support/blob.h"

enum { EXCLUDE_KERNEL_BIT = 5, PRECISE_BIT = 15, MMAP2_BIT = 23, LONGEST = 184 };

/* Each field holds its own offset. */
static struct blob numbered_attr(bool big_endian, u32 size)
{
	static const u8 later_sizes[] = {4, 4, 8, 8, 8, 8, 4, 4, 8, 4, 2, 2, 4};
	struct blob blob = {.big_endian = big_endian};

	blob_u32(&blob, PERF_TYPE_RAW);
	blob_u32(&blob, size);
	while (blob.size < 40)
		blob_u64(&blob, blob.size);
	blob_u64(&blob, blob_bit_field(&blob, 1, EXCLUDE_KERNEL_BIT, 1) |
				blob_bit_field(&blob, 2, PRECISE_BIT, 2) |
				blob_bit_field(&blob, 1, MMAP2_BIT, 1));
	for (size_t i = 0; i < COUNT_OF(later_sizes); i++)
		blob_number(&blob, blob.size, later_sizes[i]);
	blob_u32(&blob, big_endian ? 1U << 30 : 1U << 1); /* aux_pause */
	while (blob.size < LONGEST)
		blob_u64(&blob, blob.size);
	return blob;
}

static void check_attr(bool big_endian, u32 stated_size)
{
	struct blob blob = numbered_attr(big_endian, stated_size);
	size_t size = stated_size ? stated_size : PERF_ATTR_SIZE_VER0;
	struct attr attr;

	attr_decode(&attr, (struct bytes){blob.data, blob.size}, big_endian);
	assert_int_equal(attr.type, PERF_TYPE_RAW);
	assert_int_equal(attr.flags, BIT(ATTR_EXCLUDE_KERNEL) | BIT(ATTR_MMAP2));
	assert_int_equal(attr.precise_ip, 2);

#define CHECK_AT(field, offset) assert_int_equal(attr.field, (offset) < size ? (offset) : 0)
#define CHECK(field) CHECK_AT(field, offsetof(struct perf_event_attr, field))
	CHECK(config);
	CHECK(sample_period);
	CHECK(sample_type);
	CHECK(read_format);
	CHECK(wakeup_events);
	CHECK(bp_type);
	CHECK(config1);
	CHECK(config2);
	CHECK(branch_sample_type);
	CHECK(sample_regs_user);
	CHECK(sample_stack_user);
	CHECK(clockid);
	CHECK(sample_regs_intr);
	CHECK(aux_watermark);
	CHECK(sample_max_stack);
	CHECK(aux_sample_size);
	CHECK(sig_data);
	CHECK_AT(config3, 128);
	CHECK_AT(config4, 136);
	assert_int_equal(attr.aux_action, size >= 120 ? 2 : 0);
}

TEST(attributes_of_every_size_decode_in_both_orders)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		check_attr(big_endian, 0);
		for (u32 size = PERF_ATTR_SIZE_VER0; size <= LONGEST; size += 8)
			check_attr(big_endian, size);
	}
}

static void check_name(struct attr attr, const char *expected)
{
	struct text name = {0};

	event_name_from_attr(&name, &attr);

	const char *copy = formatted("%s", text_string(&name));

	text_free(&name);
	assert_string_equal(copy, expected);
}

#define NAME(expected, ...) check_name((struct attr){__VA_ARGS__}, expected)
#define CACHE(cache, operation, result)                                                 \
	.type = PERF_TYPE_HW_CACHE, .config = PERF_COUNT_HW_CACHE_##cache |             \
					      PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
					      PERF_COUNT_HW_CACHE_RESULT_##result << 16

TEST(generic_events_have_perfs_names)
{
	NAME("cycles", .config = PERF_COUNT_HW_CPU_CYCLES);
	NAME("ref-cycles", .config = PERF_COUNT_HW_REF_CPU_CYCLES);
	NAME("branch-misses", .config = (u64)8 << 32 | PERF_COUNT_HW_BRANCH_MISSES);
	NAME("major-faults", .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS_MAJ);
	NAME("dummy", .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY);
	NAME("L1-dcache-load-misses", CACHE(L1D, READ, MISS));
	NAME("LLC-stores", CACHE(LL, WRITE, ACCESS));
	NAME("node-prefetches", CACHE(NODE, PREFETCH, ACCESS));
	NAME("mem:0x1000:rw", .type = PERF_TYPE_BREAKPOINT, .config1 = 0x1000,
	     .bp_type = HW_BREAKPOINT_RW);
}

TEST(events_without_a_name_get_one_word)
{
	NAME("r3d500a0", .type = PERF_TYPE_RAW, .config = 0x3d500a0);
	NAME("tracepoint/config=0x136/", .type = PERF_TYPE_TRACEPOINT, .config = 0x136);
	NAME("hardware/config=0x63/", .config = 99);
	NAME("cache/config=0x700/", .type = PERF_TYPE_HW_CACHE, .config = 0x700);
	NAME("pmu95/config=0x4000/", .type = 95, .config = 0x4000);
}

TEST(modifiers_list_what_is_counted)
{
	NAME("cycles:u", .flags = BIT(ATTR_EXCLUDE_KERNEL) | BIT(ATTR_EXCLUDE_HV));
	NAME("cycles:kh", .flags = BIT(ATTR_EXCLUDE_USER));
	NAME("cycles:ppH", .flags = BIT(ATTR_EXCLUDE_GUEST), .precise_ip = 2);
	NAME("cycles:G", .flags = BIT(ATTR_EXCLUDE_HOST));
}
