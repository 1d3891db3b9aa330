/* The totals of a session's samples, by where and in what stack they were taken. */
#pragma once

#include "base/table.h"
#include "profile/session.h"

enum { MAX_FIELDS = 8 };

/* In place of a field, this stands for all that a tracepoint prints. */
#define WHOLE_TRACE_TEXT "trace"

/* What must be told apart. Samples that differ only in other things are added up. */
struct profile_options {
	bool by_comm, by_pid, by_tid, by_cpu;
	bool by_line;		/* then the functions in stacks have their `file` and `line` */
	bool by_address;	/* also counts by instruction: see profile_addresses() */
	struct bytes name_part; /* but only in functions with this in their name; may be empty */
	bool stacks;		/* otherwise only the sampled function is kept */
	const char *fields[MAX_FIELDS]; /* of tracepoints: see event_field() */
	size_t field_count;
	unsigned max_stack; /* 0: no limit */
	bool ordered;  /* by event, thread and stack from its root, whatever the number of jobs */
	bool timed;    /* ordered, and with each single sample */
	bool payloads; /* of the timed samples of tracepoints */
	/* Or their threads, as tallies without a stack: far fewer tallies than `by_tid` makes. */
	bool timed_threads;
	/* The sampled function has the line that calls what is inlined there. */
	bool lines_of_calls;
};

struct weight {
	u64 samples, period;
};

static inline void add_weight(struct weight *sum, struct weight weight)
{
	sum->samples += weight.samples;
	sum->period = add_saturating(sum->period, weight.period);
}

/* The field that "FIELD", "NAME.FIELD" or "SYSTEM:NAME.FIELD" means in this event, or NULL. */
const struct trace_field *event_field(const struct event *event, const char *spec);

struct field_value {
	enum trace_value_kind kind;
	u64 number;
	const struct name *text;
};

/* Samples that passed the filters and are alike. With fields, two tallies may be alike too. */
struct tally {
	const struct source *source;
	const struct event *event;
	const struct name *comm;	  /* NULL unless told apart */
	const struct field_value *fields; /* one for each that is told apart */
	s32 pid, tid, cpu;		  /* -1 unless told apart and recorded */
	u32 depth;			  /* at least 1 */
	u32 inlined; /* how many frames come before the function that has the symbol */
	u32 index;   /* in an ordered profile */
	struct weight weight;
	const struct function *stack[]; /* from the sampled address outwards */
};

/* As in perf, shares are of all the samples within --time and --cpu, filtered out or not. */
struct event_total {
	const struct source *source;
	const struct event *event;
	struct weight all;
};

struct timed_sample {
	u64 time; /* 0 if not recorded */
	u64 period;
	const struct tally *tally;
	s32 cpu;	  /* -1 if not recorded */
	u32 displacement; /* in the sampled function, if that is named */
	union {		  /* NULL unless asked for */
		const struct bytes *payload;
		const struct tally *thread;
	};
};

static inline struct bytes timed_payload(const struct timed_sample *sample)
{
	return sample->payload ? *sample->payload : (struct bytes){0};
}

/* Samples that passed the filters, at one address. Several counts may be for the same one. */
struct address_count {
	const struct function *function;
	const struct event *event;
	u64 offset, displacement; /* in the binary, and in the function */
	struct weight weight;
	u64 taken, mispredicted; /* branches from here, in the samples' branch stacks */
	const struct address_count *next;
};

struct profile {
	VECTOR(struct tally *) tallies;
	VECTOR(struct timed_sample) samples; /* of a timed profile, in time order */
	VECTOR(struct event_total) events;   /* all of them, by source and then as recorded */
	struct table addresses;		     /* the first count of each named function */
	VECTOR(struct arena) arenas;
};

/* Reads the session's records. The profile must be destroyed before the session is closed. */
MUST_CHECK struct error *profile_build(struct session *session,
				       const struct profile_options *options,
				       struct profile **result);
void profile_destroy(struct profile *profile);

/* The chain of a function's counts, in no order. NULL unless the profile is `by_address`. */
static inline const struct address_count *profile_addresses(const struct profile *profile,
							    const struct function *function)
{
	return table_get(&profile->addresses, (uintptr_t)function);
}
