#include "format/reader.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "event/name.h"

enum { DAMAGED_PLACES_SHOWN = 5 };

struct error *event_make_name(struct recording *recording, struct event *event,
			      const char *instance)
{
	struct text name = {0};

	if (*instance)
		text_printf(&name, "%s/", instance);
	if (event->format)
		text_printf(&name, "%s:%s", event->format->system, event->format->name);
	else
		event_name_from_attr(&name, &event->attr);
	event->name = name.failed ? NULL : arena_string(&recording->arena, text_bytes(&name));
	text_free(&name);
	TRY_ALLOC(event->name);
	return NULL;
}

void reader_damage(struct reader *reader, const char *format, ...)
{
	const char *label = recording_label(reader->recording);
	va_list arguments;
	char cause[256];

	reader->remarks.damaged = true;
	if (++reader->damaged_places == DAMAGED_PLACES_SHOWN + 1)
		notes_add(&reader->remarks, "%s: more places are damaged", label);
	if (reader->damaged_places > DAMAGED_PLACES_SHOWN)
		return;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	notes_add(&reader->remarks, "%s: %s", label, cause);
}

void reader_cut(struct reader *reader, const char *format, ...)
{
	va_list arguments;
	char place[PATH_MAX];

	reader->remarks.damaged = true;
	if (reader->early_end)
		return;
	va_start(arguments, format);
	vsnprintf(place, sizeof(place), format, arguments);
	va_end(arguments);
	reader->early_end = arena_string(&reader->recording->arena, bytes_of(place));
	reader->remarks.lines.failed |= !reader->early_end;
}

struct error *reader_count_expansion(struct reader *reader, const struct compression *method,
				     u64 taken, u64 given)
{
	struct expansion *inner = &reader->expansion;

	inner->taken += taken;
	inner->given += given;
	/* Two layers may not grow more than one. */
	if (reader->input.compression)
		inner->taken = MIN(inner->taken, reader->input.expansion.taken);
	return expansion_check(*inner, compression_name(method));
}

struct error *reader_tolerate(struct reader *reader, struct error *error)
{
	if (!error || error->kind != ERROR_DAMAGED)
		return error;
	reader_damage(reader, "%s", error->message);
	error_free(error);
	return NULL;
}

bool reader_add_extent(struct reader *reader, struct extent extent)
{
	extent.reader = reader;
	extent.pinned = true;
	if (!VECTOR_PUSH(&reader->extents, extent))
		return false;
	extent.block->holds++;
	extent.block->pins++;
	return true;
}

struct error *extent_pin(struct extent *extent)
{
	struct error *error = extent->pinned ? NULL : block_pin(extent->block);

	extent->pinned = !error;
	return error ? error_prefix(error, "%s", recording_label(extent->reader->recording)) : NULL;
}

void extent_release(struct extent *extent)
{
	block_release(extent->block, extent->pinned);
	extent->block = NULL;
}

void ref_note_malformed(const struct ref *ref)
{
	const struct extent *extent = ref->extent;
	struct reader *reader = extent->reader;
	u64 offset = extent->file_offset, first = reader->first_malformed_offset;

	/* Bytes that were decompressed have no place of their own in the file. */
	if (!extent->block->pool)
		offset = extent->block->offset + (u64)(ref->bytes - extent->block->data);
	reader->malformed_records++;
	while ((!first || offset < first) &&
	       !atomic_compare_exchange_weak(&reader->first_malformed_offset, &first, offset))
		;
}

struct error *reader_scan(struct reader *reader)
{
	struct error *error = reader->ops->scan(reader);

	return error ? error_prefix(error, "%s", recording_label(reader->recording)) : NULL;
}

void reader_drop_changes(struct reader *reader)
{
	VECTOR_EACH(&reader->changes, change)
		free(*change);
	reader->changes.count = 0;
}

void reader_destroy(struct reader *reader)
{
	if (!reader)
		return;
	VECTOR_EACH(&reader->extents, extent)
		extent_release(extent);
	VECTOR_FREE(&reader->extents);
	reader_drop_changes(reader);
	VECTOR_FREE(&reader->changes);
	reader->ops->close(reader);
	block_pool_free(&reader->pool);
	input_close(&reader->input);
	text_free(&reader->remarks.lines);
	free(reader);
}
