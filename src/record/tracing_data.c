/* The formats of the recorded tracepoints, laid out as format/tracing/header.c reads them. */
#include <unistd.h>

#include "event/tracefs.h"
#include "format/tracing/header.h"
#include "record/description.h"
#include "record/native.h"

static void put_word(struct text *out, const char *word)
{
	text_add(out, word, strlen(word) + 1);
}

/* A file of tracefs after its length. One that cannot be read is empty, and gives false. */
static bool put_file(struct text *out, size_t length_size, const char *prefix, const char *name,
		     const char *suffix)
{
	struct text content = {0};
	bool found = system_read(&content, "%s/%s%s%s", tracefs_root() ?: "", prefix, name, suffix);

	put_sized(out, found ? content.length : 0, length_size, HOST_BIG_ENDIAN);
	if (found && content.length)
		text_add(out, content.data, content.length);
	text_free(&content);
	return found;
}

static bool is_new_tracepoint(const struct counters *counters, const struct counted_event *event)
{
	if (!event->choice->tracepoint)
		return false;
	for (const struct counted_event *other = counters->items; other < event; other++)
		if (other->choice->tracepoint && other->attr.config == event->attr.config)
			return false;
	return true;
}

/* Each is a system of its own, which saves sorting them. */
static struct error *put_format(struct text *out, const char *tracepoint)
{
	text_add(out, tracepoint, strcspn(tracepoint, "/"));
	text_char(out, 0);
	put_u32(out, 1);
	if (!put_file(out, 8, "events/", tracepoint, "/format"))
		return error_from_errno("cannot read the format of %s", tracepoint);
	return NULL;
}

struct error *put_tracing_data(struct text *out, const struct counters *counters)
{
	static const char *const headers[] = {"header_page", "header_event"};
	u32 count = 0;

	VECTOR_EACH(counters, event)
		count += is_new_tracepoint(counters, event);
	if (!count)
		return NULL;
	text_put(out, TRACING_MAGIC);
	put_word(out, "0.6");
	text_char(out, HOST_BIG_ENDIAN);
	text_char(out, sizeof(long));
	put_u32(out, (u32)getpagesize());
	for (size_t i = 0; i < COUNT_OF(headers); i++) {
		put_word(out, headers[i]);
		put_file(out, 8, "events/", headers[i], "");
	}
	put_u32(out, 0); /* ftrace's own formats */
	put_u32(out, count);
	VECTOR_EACH(counters, event)
		if (is_new_tracepoint(counters, event))
			TRY(put_format(out, event->choice->tracepoint));
	put_u32(out, 0); /* kernel symbols */
	put_file(out, 4, "", "printk_formats", "");
	put_u64(out, 0); /* command names */
	return NULL;
}
