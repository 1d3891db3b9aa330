#include "profile/binary_counts.h"

static struct binary_count *entry_of(struct binary_counts *counts, struct binary *binary)
{
	while (counts->by_binary.count <= binary->index)
		if (!VECTOR_PUSH(&counts->by_binary, (struct binary_count){0}))
			return NULL;
	counts->by_binary.items[binary->index].binary = binary;
	return &counts->by_binary.items[binary->index];
}

bool binary_counts_add(struct binary_counts *counts, struct binary *binary)
{
	struct binary_count *entry = entry_of(counts, binary);

	if (entry && entry->last_stack != counts->samples) {
		entry->samples += counts->stack_samples;
		entry->last_stack = counts->samples;
	}
	return entry;
}

bool binary_counts_merge(struct binary_counts *into, const struct binary_counts *from)
{
	into->samples += from->samples;
	VECTOR_EACH(&from->by_binary, count) {
		if (!count->samples)
			continue;

		struct binary_count *entry = entry_of(into, count->binary);

		if (!entry)
			return false;
		entry->samples += count->samples;
	}
	return true;
}

void binary_counts_free(struct binary_counts *counts)
{
	VECTOR_FREE(&counts->by_binary);
}
