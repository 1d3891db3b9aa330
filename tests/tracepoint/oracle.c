/* Holds our text against libtraceevent's, for kernels of this machine's word size and byte order.
 */
#include <event-parse.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "tracepoint/kernel.h"
#include "tracepoint/program.h"

static size_t compared, differing, refused;

/* libtraceevent leaks when it refuses a format. */
/* NOLINTNEXTLINE(readability-identifier-naming): the sanitizer looks for this name */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent";
}

/* Where libtraceevent 1.7 departs from the kernel. */
static struct fault {
	const char *text; /* a part of the formats that it strikes */
	const char *reason;
	size_t count;
} faults[] = {
	{"REC->flags & (0x00040000 | ", "takes a & (b | c) for a & b | c"},
	{"REC->mode & ((((1UL)) << (1))|", "takes a & (b | c) for a & b | c"},
	{"%pIS", "lacks (einval) for an unknown address family"},
	{"%*pb", "lacks %*pb"},
	{"[%*phD]", "fails on %*ph after a helper"},
	{"__print_array", "leaves out the braces of an array"},
	{"__get_cpumask", "prints a mask of CPUs as a list"},
	{"(bool)", "does not reduce a bool to 0 or 1"},
	{"=%-8s", "does not pad a value without a name"},
	{"wf%c", "lacks %c"},
	{"{ (1ULL << (64 - 1)), ", "prints the flag of bit 63 for zero"},
};

static struct fault *find_fault(struct bytes text)
{
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		if (memmem(text.data, text.size, faults[i].text, strlen(faults[i].text)))
			return &faults[i];
	return NULL;
}

/* Both texts, or NULL if they are the same. */
static const char *difference(struct tep_event *event, const struct trace_format *format,
			      struct bytes payload)
{
	struct tep_record record = {.data = (void *)payload.data, .size = (int)payload.size};
	struct text ours = {0}, theirs = {0};
	const char *result = NULL;
	struct trace_seq raw;

	memcpy(record.data, &(u16){(u16)event->id}, 2);
	trace_seq_init(&raw);
	tep_print_event(event->tep, &raw, &record, "%s", TEP_PRINT_INFO);
	trace_seq_terminate(&raw);
	text_escaped(&theirs, without_last_newline(bytes_of(raw.buffer)));
	trace_format_print(format, payload, NULL, &ours);
	if (strcmp(text_string(&ours), text_string(&theirs)) != 0)
		result = formatted("  ours:   %s\n  theirs: %s\n", text_string(&ours),
				   text_string(&theirs));
	text_free(&theirs);
	text_free(&ours);
	trace_seq_destroy(&raw);
	return result;
}

static void compare_texts(struct tep_event *event, const struct trace_format *format,
			  struct bytes text)
{
	/* Larger numbers would make lengths that pass their arrays, and undefined shifts. */
	static const u64 limits[] = {1, 4, 4, 16, 16};
	struct fault *fault = find_fault(text);
	struct random random = {3};
	const char *found = NULL;

	for (size_t i = 0; i < COUNT_OF(limits) && !found; i++)
		found = difference(event, format, plausible_payload(format, limits[i], &random));
	compared++;
	if (found && (!fault || getenv("TRACE_VERBOSE")))
		printf("%s\n%s", format->name, found);
	if (found && fault)
		fault->count++;
	differing += found && !fault;
}

static void compare_format(const struct kernel *kernel, struct tep_handle *tep, struct bytes text)
{
	const struct trace_format *format;
	struct trace_formats *formats = set_of(kernel, text, &format);
	struct tep_event *event;

	REQUIRE(formats);

	const struct program *program = format_program(format);

	/* It takes what the recording lacks for zero, and has its own style for ftrace's entries.
	 */
	if (tep_parse_format(tep, &event, (const char *)text.data, text.size, "test") ||
	    event->flags & TEP_EVENT_FL_FAILED)
		refused++;
	else if (!program->falls_back && !program->is_partial && !program->print_entry)
		compare_texts(event, format, text);
	trace_formats_destroy(formats);
}

static void compare_kernel(const struct kernel *kernel)
{
	if (kernel->long_size != sizeof(long) || kernel->big_endian != tep_is_bigendian())
		return;

	struct tep_handle *tep = tep_alloc();

	REQUIRE(tep);
	tep_set_long_size(tep, (int)kernel->long_size);
	tep_set_file_bigendian(tep, kernel->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_register_print_string(tep, "constant", CONSTANT_STRING_ADDRESS);
	for (size_t i = 0; i < kernel->count; i++)
		compare_format(kernel, tep, kernel->texts[i]);
	tep_free(tep);
}

TEST(our_text_is_that_of_libtraceevent)
{
	tep_set_loglevel(TEP_LOG_NONE);
	for_each_kernel(compare_kernel);
	if (!compared)
		test_skip("TRACE_FILES names no recording from a machine like this one");
	printf("%zu formats compared; libtraceevent refuses %zu others\n", compared, refused);
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		printf("%5zu: it %s\n", faults[i].count, faults[i].reason);
	assert_int_equal(differing, 0);
}
