/* A filter's tree: its parser makes it, and binding copies it for each format. */
#pragma once

#include "tracepoint/field.h"
#include "tracepoint/filter.h"

enum { MAX_FILTER_CPUS = 8192 };

enum relation {
	IS_EQUAL,
	IS_UNEQUAL,
	IS_LESS,
	IS_AT_MOST,
	IS_GREATER,
	IS_AT_LEAST,
	SHARES_BITS,
	MATCHES,
};

/* FIELD RELATION OPERAND */
struct predicate {
	const char *field;
	bool by_function; /* FIELD.function */
	enum relation relation;
	struct bytes text;
	bool is_number, is_negative;
	u64 number;
	const u8 *cpus; /* of CPUS{...}: MAX_FILTER_CPUS bits, the lowest first */
	size_t cpu_count;
	bool was_found; /* in some format */
	struct predicate *next;
};

enum condition_kind {
	CONDITION_EITHER,
	CONDITION_BOTH,
	CONDITION_NOT,
	CONDITION_UNBOUND,
	CONDITION_FALSE,
	CONDITION_NUMBER,
	CONDITION_STRING,
	CONDITION_FUNCTION,
	CONDITION_CPU_AMONG,
	CONDITION_CPUMASK,
};

struct trace_condition {
	enum condition_kind kind;
	const struct trace_condition *left, *right;
	struct predicate *predicate;
	const struct trace_field *field; /* NULL: the occurrence's comm or cpu */
	const struct trace_formats *formats;
};

struct trace_filter {
	struct arena arena;
	const struct trace_condition *root;
	struct predicate *predicates; /* in the order of the text */
	struct predicate **last_predicate;
	size_t term_count;
};
