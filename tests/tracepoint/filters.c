/* Filters, as the kernel's Documentation/trace/events.rst describes them. */
#include <fnmatch.h>

#include "base/cursor.h"
#include "tracepoint/event.h"
#include "tracepoint/filter.h"
#include "tracepoint/glob.h"

static struct made_event sample_event(void)
{
	struct made_event e = BIG_32;

	e.strings = "0x9000 : \"Start\"\n";
	add_signed(&e, "int n", 4, -5);
	add_unsigned(&e, "u8 u", 1, 200);
	add_bytes(&e, "char next_comm[12]", "kworker/0:1", 12);
	add_unsigned(&e, "unsigned long call_site", 4, 0x1104);
	add_unsigned(&e, "const char * s", 4, 0x9000);
	add_dynamic(&e, "__data_loc cpumask_t mask", "\0\0\0\x06\0\0\0\1", 8);
	declare(&e, "int cut", 4, true);
	return e;
}

/* "yes", "no", "unknown FIELD" or an error's message, for an event of `bash` on CPU 3. */
static const char *verdict(const char *text)
{
	struct made_event event = sample_event();
	struct trace_occurrence occurrence = {payload_of(&event), bytes_of("bash"), 3,
					      &two_functions};
	struct trace_formats *formats = describe(&event, "");
	struct trace_filter *filter = NULL;
	const struct trace_condition *condition = NULL;
	struct error *error = trace_filter_parse(text, &filter);
	const char *result;

	if (!error)
		error = trace_filter_bind(filter, trace_formats_find(formats, 1), &condition);
	if (error) {
		assert_int_equal(error->kind, ERROR_USAGE);
		result = formatted("%s", error->message);
	} else if (trace_condition_holds(condition, &occurrence)) {
		result = "yes";
	} else {
		const char *unknown = trace_filter_unknown_field(filter);

		result = unknown ? formatted("unknown %s", unknown) : "no";
	}
	error_free(error);
	trace_filter_destroy(filter);
	trace_formats_destroy(formats);
	return result;
}

#define assert_holds(text) assert_text(verdict(text), "yes")
#define assert_fails(text) assert_text(verdict(text), "no")

TEST(numbers_compare_by_value)
{
	assert_holds("n == -5 && n < 0 && n >= -5 && n <= -5 && n > -6 && n != 5");
	assert_holds("u == 0xc8 && u==0310 && u > -1 && u < 256 && u & 8 && common_pid == 42");
	assert_holds("n == 0xfffffffb && n < 0xffffffffffffffff");
	assert_fails("u == 456 || u & 1 || n > 0 || u < 200");
	assert_fails("cut == 0 || cut != 0");
}

TEST(and_binds_tighter_than_or)
{
	assert_holds("u == 200 || u == 1 && u == 2");
	assert_fails("(u == 200 || u == 1) && u == 2");
	assert_holds("!(u == 1 || u == 2) && !!u == 200");
}

TEST(strings_are_quoted_or_bare)
{
	assert_holds("next_comm == \"kworker/0:1\" && next_comm != 'kworker' && s == Start");
	assert_holds("(next_comm ~ kw*[0-9]:?)&&next_comm ~ \"!ba*\"");
	assert_fails("next_comm ~ \"work*\" || next_comm == \"\"");
}

TEST(every_event_has_a_comm_and_a_cpu)
{
	struct trace_filter *filter;
	const struct trace_condition *condition;

	assert_holds("COMM == bash && comm ~ \"*sh\" && CPU == 3 && cpu > 2 && common_cpu & 1");
	assert_null(trace_filter_parse("cpu == 1 || n == 0", &filter));
	assert_null(trace_filter_bind(filter, NULL, &condition));
	assert_true(trace_condition_holds(condition, &(struct trace_occurrence){.cpu = 1}));
	assert_false(trace_condition_holds(condition, &(struct trace_occurrence){.cpu = 0}));
	trace_filter_destroy(filter);
}

TEST(addresses_lie_in_functions)
{
	assert_holds("call_site.function == second && call_site.function != first");
	assert_holds("call_site.function == 0x1180 && call_site.function != 0x1080");
}

TEST(cpus_are_listed)
{
	assert_holds("CPU & CPUS{0,2-4} && CPU == CPUS{3} && CPU != CPUS{3-4} && u & CPUS{200}");
	assert_holds("mask & CPUS{32} && mask == CPUS{1-2,32} && mask != CPUS{1-2}");
	assert_fails("mask & CPUS{0,3-31} || CPU & CPUS{4}");
}

TEST(mistakes_are_named)
{
	assert_text(verdict("nn == 1"), "unknown nn");
	assert_text(verdict("n =="), "expected a value at the end of the filter");
	assert_text(verdict("n == 1 u == 2"),
		    "expected && or || at column 8 of the filter: u == 2");
	assert_contains(verdict("n = 1"), "expected one of ==");
	assert_contains(verdict("(n == 1"), "expected ')'");
	assert_contains(verdict("s == \"x"), "closing quote");
	assert_contains(verdict("cpu & CPUS{3-1}"), "rising range");
	assert_contains(verdict("n == five"), "the field n of event is a number");
	assert_contains(verdict("next_comm < 3"), "is a string");
	assert_contains(verdict(memset(test_alloc(100001), '(', 100000)), "more than");
}

static char *random_words(const char *const *words, size_t count, struct random *random)
{
	char *text = formatted("%s", "");

	for (u64 i = random_below(random, 6); i--;)
		text = formatted("%s%s", text, words[random_below(random, count)]);
	return text;
}

TEST(patterns_match_as_in_the_shell)
{
	static const char *const items[] = {"a", "b", "*", "?", "[a-b]", "[!a]", "[]c]", "\\*"};
	static const char *const letters[] = {"a", "b", "c", "*", "]"};
	struct random random = {4};

	for (int i = 0; i < 20000; i++) {
		const char *pattern = random_words(items, COUNT_OF(items), &random);
		const char *text = random_words(letters, COUNT_OF(letters), &random);

		if (glob_matches(bytes_of(pattern), bytes_of(text)) != !fnmatch(pattern, text, 0))
			FAIL("'%s' against '%s'", pattern, text);
	}
}
