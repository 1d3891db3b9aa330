/* The public calls, against made recordings and what the fixtures' own machines printed. */
#include <pthread.h>
#include <string.h>

#include "anyperf.h"
#include "support/fake.h"
#include "support/run.h"

static void succeed(struct anyperf_error *error)
{
	if (error)
		FAIL("%s", anyperf_error_message(error));
}

static struct anyperf_recording *open_fixture(const char *machine, const char *name)
{
	const struct anyperf_options options = {sizeof(options),
						fixture(formatted("%s/sysroot", machine)),
						fixture(formatted("%s/kallsyms", machine))};
	struct anyperf_recording *recording;

	succeed(anyperf_open(fixture(formatted("%s/%s", machine, name)), &options, &recording));
	return recording;
}

struct count {
	struct anyperf_recording *recording;
	size_t samples, hot, limit;
	u64 time;
	bool out_of_order, failed;
};

static bool count_sample(const struct anyperf_sample *sample, void *context)
{
	struct count *count = context;
	const char *function = anyperf_frame_function(anyperf_sample_frame(sample, 0));

	count->hot += function && strcmp(function, "heavy") == 0;
	count->out_of_order |= anyperf_sample_time(sample) < count->time;
	count->time = anyperf_sample_time(sample);
	return ++count->samples != count->limit;
}

static void *count_all(void *context)
{
	struct count *count = context;
	struct anyperf_error *error = anyperf_each_sample(count->recording, count_sample, count);

	count->failed = error;
	anyperf_error_free(error);
	return NULL;
}

TEST(unlike_recordings_are_read_at_once_on_different_threads)
{
	static const char *const machines[] = {"ppc64", "s390x", "armhf"};
	struct count counts[COUNT_OF(machines)] = {0};
	pthread_t threads[COUNT_OF(machines)];

	for (size_t i = 0; i < COUNT_OF(machines); i++)
		counts[i].recording = open_fixture(machines[i], "flat.data");
	for (size_t i = 0; i < COUNT_OF(machines); i++)
		REQUIRE(pthread_create(&threads[i], NULL, count_all, &counts[i]) == 0);
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *printed =
			read_text(fixture(formatted("%s/flat.script.txt", machines[i])));

		pthread_join(threads[i], NULL);
		assert_false(counts[i].failed || counts[i].out_of_order);
		assert_int_equal(counts[i].samples, count_lines(printed));
		assert_true(counts[i].hot > 0);
		assert_int_equal(counts[i].hot, count_occurrences(printed, " heavy+"));
		assert_int_equal(anyperf_is_big_endian(counts[i].recording), i < 2);
		anyperf_close(counts[i].recording);
	}
}

TEST(a_file_is_read_again_after_an_early_end)
{
	struct anyperf_recording *recording = open_fixture("s390x", "flat.data");
	const char *printed = read_text(fixture("s390x/flat.script.txt"));
	struct count few = {.limit = 3};
	struct anyperf_totals *totals;
	const struct anyperf_total *total;
	u64 samples = 0;

	assert_string_equal(anyperf_fact(recording, ANYPERF_ARCHITECTURE), "s390x");
	assert_string_equal(anyperf_command_word(recording, 1), "record");
	assert_contains(anyperf_event_name(recording, 0), "cpu-clock");
	assert_null(anyperf_event_name(recording, 99));
	succeed(anyperf_each_sample(recording, count_sample, &few));
	assert_int_equal(few.samples, 3);
	succeed(anyperf_get_totals(recording, &totals));
	for (size_t i = 0; (total = anyperf_total_at(totals, i)); i++) {
		samples += total->samples;
		if (total->function && strcmp(total->binary, "workload") == 0)
			assert_int_equal(
				total->samples,
				count_occurrences(printed, formatted(" %s+", total->function)));
	}
	assert_int_equal(samples, count_lines(printed));
	assert_non_null(anyperf_total_at(totals, 0)->function);
	assert_string_equal(anyperf_total_at(totals, 0)->binary, "workload");
	anyperf_totals_free(totals);
	anyperf_close(recording);
}

static bool check_made_sample(const struct anyperf_sample *sample, void *context)
{
	assert_string_equal(anyperf_sample_event(sample), "cpu-clock");
	assert_string_equal(anyperf_sample_comm(sample), "app");
	assert_int_equal(anyperf_sample_pid(sample), 7);
	assert_int_equal(anyperf_sample_tid(sample), 7);
	assert_int_equal(anyperf_sample_period(sample), 1000);
	assert_int_equal(anyperf_frame_address(anyperf_sample_frame(sample, 1)), 0x1020);
	assert_string_equal(anyperf_frame_binary(anyperf_sample_frame(sample, 1)), "/no/app");
	assert_null(anyperf_frame_function(anyperf_sample_frame(sample, 1)));
	assert_null(anyperf_sample_frame(sample, 2));
	assert_null(anyperf_sample_field_name(sample, 0));
	assert_int_equal(anyperf_sample_field(sample, "pid").kind, ANYPERF_ABSENT);
	++*(size_t *)context;
	return true;
}

TEST(a_cut_recording_gives_its_whole_samples_and_a_note)
{
	struct fake *fake = FAKE(.big_endian = true, .word_size = 4, .form = FAKE_PIPE);
	struct anyperf_recording *recording;
	size_t samples = 0;

	FAKE_EVENT(fake, .name = "cpu-clock",
		   .sample_type = FAKE_USUAL_FIELDS | PERF_SAMPLE_CALLCHAIN);
	FAKE_COMM(fake, .pid = 7, .name = "app");
	FAKE_MMAP(fake, .pid = 7, .start = 0x1000, .size = 0x1000, .path = "/no/app");
	for (u64 time = 1; time <= 3; time++)
		FAKE_SAMPLE(fake, .pid = 7, .time = time, .ip = 0x1010,
			    .chain = LIST(PERF_CONTEXT_USER, 0x1010, 0x1020));
	fake_save(fake, "perf.data");
	write_file("cut.data", read_file("perf.data").data, read_file("perf.data").size - 12);
	succeed(anyperf_open("cut.data", NULL, &recording));
	succeed(anyperf_each_sample(recording, check_made_sample, &samples));
	assert_int_equal(samples, 2);
	assert_true(anyperf_is_damaged(recording));
	assert_contains(anyperf_notes(recording), "no names in /no/app");
	anyperf_close(recording);
}

static bool check_switch(const struct anyperf_sample *sample, void *printed)
{
	struct anyperf_value comm = anyperf_sample_field(sample, "next_comm");

	assert_string_equal(anyperf_sample_field_name(sample, 0), "common_type");
	assert_contains(printed, anyperf_sample_trace(sample));
	if (strcmp(anyperf_sample_event(sample), "sched:sched_switch") == 0)
		assert_contains(anyperf_sample_trace(sample),
				formatted("next_comm=%.*s next_pid=%" PRIu64 " ", (int)comm.size,
					  comm.bytes,
					  anyperf_sample_field(sample, "next_pid").number));
	return true;
}

TEST(tracepoints_have_their_fields_and_text)
{
	struct anyperf_recording *recording = open_fixture("ppc64", "sched.data");

	succeed(anyperf_each_sample(recording, check_switch,
				    (void *)read_text(fixture("ppc64/sched.script.txt"))));
	anyperf_close(recording);
}

TEST(options_of_a_newer_header_are_refused_only_if_they_are_set)
{
	struct {
		struct anyperf_options known;
		const char *newer;
	} options = {{sizeof(options)}};
	struct anyperf_recording *recording;

	succeed(anyperf_open(fixture("armhf/flat.data"), &options.known, &recording));
	anyperf_close(recording);
	options.newer = "set";

	struct anyperf_error *error =
		anyperf_open(fixture("armhf/flat.data"), &options.known, &recording);

	REQUIRE(error);
	assert_contains(anyperf_error_message(error), "an option is set that libanyperf");
	anyperf_error_free(error);
}

TEST(what_is_no_recording_gives_an_error)
{
	struct anyperf_recording *recording;

	write_text("notes.txt", "not a recording at all\n");

	struct anyperf_error *error = anyperf_open("notes.txt", NULL, &recording);

	REQUIRE(error);
	assert_contains(anyperf_error_message(error), "notes.txt: at offset 0");
	assert_null(recording);
	anyperf_error_free(error);
}
