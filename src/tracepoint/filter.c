/* Binds a filter to formats, and holds events against it. */
#include "tracepoint/formats.h"
#include "tracepoint/glob.h"
#include "tracepoint/memory.h"
#include "tracepoint/predicate.h"

static bool is_equality(enum relation relation)
{
	return relation == IS_EQUAL || relation == IS_UNEQUAL;
}

/* Sets the kind of a comparison with a field of `kind`, or says what the field is. */
static const char *choose_comparison(struct trace_condition *condition, enum trace_value_kind kind)
{
	const struct predicate *predicate = condition->predicate;
	enum relation relation = predicate->relation;
	bool suits_text = !predicate->cpus && (is_equality(relation) || relation == MATCHES);
	bool suits_cpus = predicate->cpus && (is_equality(relation) || relation == SHARES_BITS);

	if (predicate->by_function) {
		condition->kind = CONDITION_FUNCTION;
		if (kind == TRACE_STRING || kind == TRACE_ARRAY || !condition->field)
			return "holds no address of a function";
		return suits_text ? NULL : "takes ==, != or ~ and a name after .function";
	}
	if (kind == TRACE_STRING) {
		condition->kind = CONDITION_STRING;
		return suits_text ? NULL : "is a string, and takes ==, != or ~ and a string";
	}
	if (kind == TRACE_ARRAY && suits_cpus) {
		condition->kind = CONDITION_CPUMASK;
		return NULL;
	}
	if (kind == TRACE_ARRAY) {
		/* Some events keep text in an array of u8. */
		condition->kind = CONDITION_STRING;
		if (suits_text && !predicate->is_number && condition->field->type.size == 1)
			return NULL;
		return "is an array, and takes ==, != or & and CPUS{...}";
	}
	if (suits_cpus)
		condition->kind = CONDITION_CPU_AMONG;
	else if (predicate->is_number && relation != MATCHES)
		condition->kind = CONDITION_NUMBER;
	else if (suits_text && condition->field && condition->field->points_to_text)
		condition->kind = CONDITION_STRING;
	else
		return "is a number, and takes ==, !=, <, <=, >, >= or & and a number";
	return NULL;
}

/* An event's own field hides the general one of that name. */
static struct error *bind_predicate(struct trace_condition *condition,
				    const struct trace_format *format)
{
	struct predicate *predicate = condition->predicate;
	struct bytes name = bytes_of(predicate->field);
	enum trace_value_kind kind;

	if (format) {
		const struct trace_fields *fields = format_fields(format);

		TRY_ALLOC(fields);
		condition->field = fields_find(fields, name);
		condition->formats = format->state->set;
	}
	if (condition->field) {
		kind = condition->field->kind;
	} else if (word_is_among(name, "COMM comm common_comm")) {
		kind = TRACE_STRING;
	} else if (word_is_among(name, "CPU cpu common_cpu")) {
		kind = TRACE_SIGNED;
	} else {
		condition->kind = CONDITION_FALSE;
		return NULL;
	}
	predicate->was_found = true;

	const char *complaint = choose_comparison(condition, kind);

	if (!complaint)
		return NULL;
	return error_new(ERROR_USAGE, "the field %s%s%s %s", predicate->field, format ? " of " : "",
			 format ? format->name : "", complaint);
}

static struct error *bind_tree(struct trace_filter *filter, const struct trace_format *format,
			       const struct trace_condition **tree)
{
	struct trace_condition *copy = arena_copy(&filter->arena, *tree, sizeof(**tree));

	TRY_ALLOC(copy);
	*tree = copy;
	if (copy->kind == CONDITION_UNBOUND)
		return bind_predicate(copy, format);
	TRY(bind_tree(filter, format, &copy->left));
	return copy->right ? bind_tree(filter, format, &copy->right) : NULL;
}

struct error *trace_filter_bind(struct trace_filter *filter, const struct trace_format *format,
				const struct trace_condition **result)
{
	const struct trace_condition *tree = filter->root;

	TRY(bind_tree(filter, format, &tree));
	*result = tree;
	return NULL;
}

const char *trace_filter_unknown_field(const struct trace_filter *filter)
{
	for (const struct predicate *at = filter->predicates; at; at = at->next)
		if (!at->was_found)
			return at->field;
	return NULL;
}

/* Whether the bits are the same, so that -1 equals 0xffffffff in a field of four bytes. */
static bool has_same_bits(const struct predicate *predicate, u64 value, u8 size)
{
	return c_convert(value, (struct c_type){size, predicate->is_negative}) == predicate->number;
}

static bool number_holds(const struct trace_condition *condition, struct trace_value value)
{
	const struct predicate *predicate = condition->predicate;
	bool is_negative = value.kind == TRACE_SIGNED && (s64)value.number < 0;
	int order = is_negative == predicate->is_negative ? COMPARE(value.number, predicate->number)
							  : predicate->is_negative - is_negative;
	u8 size = condition->field ? condition->field->type.size : sizeof(s32);

	switch (predicate->relation) {
	case IS_EQUAL:
		return has_same_bits(predicate, value.number, size);
	case IS_UNEQUAL:
		return !has_same_bits(predicate, value.number, size);
	case IS_LESS:
		return order < 0;
	case IS_AT_MOST:
		return order <= 0;
	case IS_GREATER:
		return order > 0;
	case IS_AT_LEAST:
		return order >= 0;
	default:
		return value.number & predicate->number;
	}
}

static bool text_holds(const struct predicate *predicate, struct bytes text)
{
	if (predicate->relation != MATCHES)
		return bytes_equal(text, predicate->text) == (predicate->relation == IS_EQUAL);

	bool is_negated = bytes_start_with(predicate->text, "!");

	return glob_matches(bytes_from(predicate->text, is_negated), text) != is_negated;
}

static bool string_holds(const struct trace_condition *condition, struct trace_value value)
{
	if (value.kind != TRACE_ADDRESS)
		return text_holds(condition->predicate, bytes_before_nul(value.bytes));

	const struct bytes *string = formats_string(condition->formats, value.number);

	return string && text_holds(condition->predicate, *string);
}

/* The operand is a name, or any address in the function. */
static bool function_holds(const struct predicate *predicate, u64 address,
			   const struct trace_symbols *symbols)
{
	struct trace_symbol found = find_symbol(symbols, address);

	if (!found.name)
		return predicate->relation == IS_UNEQUAL;
	if (!predicate->is_number)
		return text_holds(predicate, name_bytes(found.name));

	struct trace_symbol wanted = find_symbol(symbols, predicate->number);
	bool is_same = wanted.name &&
		       predicate->number - wanted.displacement == address - found.displacement;

	return is_same != (predicate->relation == IS_UNEQUAL);
}

static bool is_listed(const struct predicate *predicate, u64 cpu)
{
	return cpu < MAX_FILTER_CPUS && predicate->cpus[cpu / 8] >> cpu % 8 & 1;
}

/* One CPU equals a list that holds nothing else. */
static bool cpu_holds(const struct predicate *predicate, u64 cpu)
{
	if (predicate->relation == SHARES_BITS)
		return is_listed(predicate, cpu);
	return (is_listed(predicate, cpu) && predicate->cpu_count == 1) ==
	       (predicate->relation == IS_EQUAL);
}

static bool cpumask_holds(const struct trace_condition *condition, struct bytes mask)
{
	const struct predicate *predicate = condition->predicate;
	size_t listed = 0, others = 0;

	for (u64 cpu = 0; cpu < 8 * (u64)mask.size; cpu++) {
		if (!bitmap_has(mask, cpu, condition->formats->target))
			continue;
		if (is_listed(predicate, cpu))
			listed++;
		else
			others++;
	}
	if (predicate->relation == SHARES_BITS)
		return listed;
	return (listed == predicate->cpu_count && !others) == (predicate->relation == IS_EQUAL);
}

static bool comparison_holds(const struct trace_condition *condition,
			     const struct trace_occurrence *occurrence)
{
	struct trace_value value = {TRACE_SIGNED, (u64)occurrence->cpu, occurrence->comm};

	if (condition->field)
		value = trace_field_value(condition->field, occurrence->payload);
	if (value.kind == TRACE_ABSENT)
		return false;
	switch (condition->kind) {
	case CONDITION_NUMBER:
		return number_holds(condition, value);
	case CONDITION_STRING:
		return string_holds(condition, value);
	case CONDITION_FUNCTION:
		return function_holds(condition->predicate, value.number, occurrence->symbols);
	case CONDITION_CPU_AMONG:
		return cpu_holds(condition->predicate, value.number);
	case CONDITION_CPUMASK:
		return cpumask_holds(condition, value.bytes);
	default:
		return false;
	}
}

bool trace_condition_holds(const struct trace_condition *condition,
			   const struct trace_occurrence *occurrence)
{
	switch (condition->kind) {
	case CONDITION_EITHER:
		return trace_condition_holds(condition->left, occurrence) ||
		       trace_condition_holds(condition->right, occurrence);
	case CONDITION_BOTH:
		return trace_condition_holds(condition->left, occurrence) &&
		       trace_condition_holds(condition->right, occurrence);
	case CONDITION_NOT:
		return !trace_condition_holds(condition->left, occurrence);
	default:
		return comparison_holds(condition, occurrence);
	}
}
