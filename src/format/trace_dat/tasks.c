/* The names of tasks. A trace.dat knows no history: a task has one name from the start. */
#include "base/scan.h"
#include "format/trace_dat/private.h"

static bool needs_name(const struct dat_reader *reader, s32 pid)
{
	return pid > 0 && !table_get(&reader->named_tasks, (u64)pid);
}

static struct error *name_task(struct dat_reader *reader, s32 pid, struct bytes name)
{
	if (!name.size || bytes_equal(name, bytes_of("<...>")))
		return NULL;
	TRY_ALLOC(table_set(&reader->named_tasks, (u64)pid, reader) &&
		  VECTOR_RESERVE(&reader->base.changes, 1));

	struct change *change = malloc(sizeof(*change) + name.size);

	TRY_ALLOC(change);
	change->record = (struct record){
		.kind = RECORD_COMM,
		.pid = pid,
		.tid = pid,
		.cpu = -1,
		.comm = {pid, pid, {change->bytes, name.size}},
	};
	memcpy(change->bytes, name.data, name.size);
	reader->base.changes.items[reader->base.changes.count++] = change;
	return NULL;
}

struct error *tasks_take_saved_names(struct dat_reader *reader)
{
	if (!reader->header.command_names.size)
		return NULL;

	char *lines = arena_string(&reader->base.recording->arena, reader->header.command_names);
	u64 pid;

	TRY_ALLOC(lines);
	for (const char *line; (line = strsep(&lines, "\n"));)
		if (scan_unsigned(&line, &pid) && scan_char(&line, ' ') && pid <= INT32_MAX &&
		    needs_name(reader, (s32)pid))
			TRY(name_task(reader, (s32)pid, bytes_of(line)));
	return NULL;
}

/* The kernel saves only so many names. The scheduler's events give those of the other tasks. */
struct error *tasks_learn_names(struct dat_reader *reader, const struct kind *kind,
				struct bytes payload)
{
	for (size_t i = 0; i < COUNT_OF(kind->tasks) && kind->tasks[i].pid; i++) {
		s32 pid = (s32)field_number(kind->tasks[i].pid, payload);

		if (needs_name(reader, pid))
			TRY(name_task(reader, pid,
				      trace_field_value(kind->tasks[i].name, payload).bytes));
	}
	return NULL;
}
