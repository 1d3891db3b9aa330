#include "profile/ranges.h"

#include <ctype.h>

#include "base/scan.h"

struct error *ranges_parse_numbers(struct ranges *ranges, const char *text)
{
	const char *at = text;

	do {
		struct range range;

		scan_blanks(&at);
		if (!scan_range(&at, &range.first, &range.last))
			break;
		TRY_ALLOC(VECTOR_PUSH(ranges, range));
		scan_blanks(&at);
		if (!*at)
			return NULL;
	} while (scan_char(&at, ','));
	return error_new(ERROR_USAGE, "'%s' is not a list of numbers such as 1,4-7", text);
}

static bool scan_time_range(const char **at, struct range *range)
{
	const char *start = *at;

	*range = (struct range){0, UINT64_MAX};
	if (**at != ',' && !scan_billionths(at, &range->first))
		return false;
	if (scan_char(at, ',') && **at && !isspace((u8) * *at) &&
	    !scan_billionths(at, &range->last))
		return false;
	return *at != start && range->first <= range->last;
}

#define WHOLE (100 * NS_PER_SECOND)

/* In billionths of a percent. */
static bool scan_percent_range(const char **at, struct range *range)
{
	u64 share, slice = 1;

	if (!scan_billionths(at, &share) || !scan_char(at, '%') || share > WHOLE)
		return false;
	if (scan_char(at, '-')) {
		range->first = share;
		return scan_billionths(at, &range->last) && scan_char(at, '%') &&
		       range->first <= range->last && range->last <= WHOLE;
	}
	if (scan_char(at, '/') && !scan_unsigned(at, &slice))
		return false;
	*range = (struct range){(slice - 1) * share, slice * share};
	return share && slice && slice <= WHOLE / share;
}

static u64 time_at(struct range span, u64 share)
{
	if (share == WHOLE)
		return span.last;
	return span.first + (u64)((double)(span.last - span.first) * (double)share / WHOLE + 0.5);
}

struct error *ranges_parse_times(struct ranges *ranges, const char *text,
				 const struct recording *recording)
{
	bool percent = strchr(text, '%');
	const char *at = text;
	struct range span = {0}, range;

	if (percent)
		TRY(recording_time_span(recording, &span.first, &span.last));
	if (percent && !span.last)
		return error_new(ERROR_FAILED, "%s does not tell how long it is; give seconds",
				 recording_label(recording));
	span = (struct range){shifted_time(span.first, recording->time_offset),
			      shifted_time(span.last, recording->time_offset)};
	scan_blanks(&at);
	while (percent ? scan_percent_range(&at, &range) : scan_time_range(&at, &range)) {
		/* Neighbouring slices must not share a sample. */
		if (percent)
			range = (struct range){time_at(span, range.first),
					       time_at(span, range.last) - (range.last < WHOLE)};
		TRY_ALLOC(VECTOR_PUSH(ranges, range));

		bool separated = percent && scan_char(&at, ',');

		separated |= scan_blanks(&at);

		if (!*at)
			return NULL;
		if (!separated)
			break;
	}
	return error_new(ERROR_USAGE,
			 "'%s' is not a time range such as 12.5,13.75 or 10%%/2 or 0%%-25%%", text);
}
