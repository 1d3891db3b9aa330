#include "view/script/record_text.h"

#include "base/escape.h"

static void print_mmap(struct text *text, const struct mmap_record *mmap)
{
	text_printf(text, "MMAP%s %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64,
		    mmap->extended ? "2" : "", mmap->pid, mmap->tid, mmap->start, mmap->length,
		    mmap->file_offset);
	if (mmap->build_id.size) {
		text_put(text, " <");
		text_hex_bytes(text, (struct bytes){mmap->build_id.bytes, mmap->build_id.size});
		text_char(text, '>');
	} else if (mmap->extended) {
		text_printf(text, " %02x:%02x %" PRIu64 " %" PRIu64, mmap->major, mmap->minor,
			    mmap->inode, mmap->inode_generation);
	}
	if (mmap->extended)
		text_printf(text, "]: %c%c%c%c ", mmap->protection & 1 ? 'r' : '-',
			    mmap->protection & 2 ? 'w' : '-', mmap->protection & 4 ? 'x' : '-',
			    mmap->shared ? 's' : 'p');
	else
		text_put(text, mmap->executable ? "]: x " : "]: r ");
	text_escaped(text, mmap->path);
}

static void print_switch(struct text *text, const struct switch_record *change)
{
	const char *out = change->preempted ? "OUT preempt" : "OUT        ";

	text_put(text, change->cpu_wide ? "SWITCH_CPU_WIDE " : "SWITCH ");
	text_put(text, change->out ? out : "IN         ");
	if (change->cpu_wide) {
		text_put(text, change->out ? "  next pid/tid: " : "  prev pid/tid: ");
		text_signed(text, change->other_pid, 5);
		text_char(text, '/');
		text_signed(text, change->other_tid, -5);
	}
}

void print_record(struct text *text, const struct record *record)
{
	const struct task_record *task = &record->task;

	text_put(text, "PERF_RECORD_");
	switch (record->kind) {
	case RECORD_MMAP:
		print_mmap(text, &record->mmap);
		break;
	case RECORD_COMM:
		text_put(text, record->comm.exec ? "COMM exec: " : "COMM: ");
		text_escaped(text, record->comm.name);
		text_printf(text, ":%d/%d", record->comm.pid, record->comm.tid);
		break;
	case RECORD_FORK:
	case RECORD_EXIT:
		text_printf(text, "%s(%d:%d):(%d:%d)",
			    record->kind == RECORD_FORK ? "FORK" : "EXIT", task->pid, task->tid,
			    task->parent_pid, task->parent_tid);
		break;
	case RECORD_SWITCH:
		print_switch(text, &record->context_switch);
		break;
	case RECORD_LOST:
		text_printf(text, "LOST lost %" PRIu64, record->lost);
		break;
	default:
		break;
	}
	text_char(text, '\n');
}
