#include "profile/addresses.h"

#include "format/branch_flags.h"
#include "profile/tallies.h"

static bool same_place(const void *item, const void *key)
{
	const struct address_count *a = item, *b = key;

	return a->offset == b->offset && a->function == b->function && a->event == b->event;
}

static bool is_wanted(const struct addresses *addresses, const struct function *function)
{
	const struct name *name = function->name;
	struct bytes part = addresses->name_part;

	return function_is_named(function) &&
	       (!part.size || memmem(name->raw, name->raw_length, part.data, part.size));
}

static struct address_count *count_at(struct addresses *addresses, const struct event *event,
				      const struct frame *place)
{
	struct address_count key = {place->function, event, place->offset, place->displacement};
	u64 hash = hash_pointer(hash_pointer(key.offset, key.function), event);
	struct address_count *count = table_find(&addresses->counts, hash, same_place, &key);

	if (count)
		return count;
	count = arena_copy(addresses->arena, &key, sizeof(key));
	return count && table_add(&addresses->counts, hash, count) ? count : NULL;
}

bool addresses_add(struct addresses *addresses, const struct event *event,
		   const struct frame *place, struct weight weight)
{
	if (!is_wanted(addresses, place->function))
		return true;

	struct address_count *count = count_at(addresses, event, place);

	if (count)
		add_weight(&count->weight, weight);
	return count;
}

bool addresses_add_branches(struct addresses *addresses, const struct visit *visit)
{
	const struct sample *sample = &visit->record.sample;
	bool big_endian = sample->branches.big_endian;

	for (size_t i = 0; i < sample->branches.count; i += 3) {
		struct branch_flags flags =
			branch_flags_of(words_at(&sample->branches, i + 2), big_endian);
		struct frame from = visit_locate(visit, words_at(&sample->branches, i));

		if (visit->locator->without_names)
			from.function = binary_function_at(from.function->binary, from.offset,
							   &from.displacement);
		if (!is_wanted(addresses, from.function))
			continue;

		struct address_count *count = count_at(addresses, visit->record.event, &from);

		if (!count)
			return false;
		count->taken += !flags.not_taken;
		count->mispredicted += flags.mispredicted;
	}
	return true;
}

bool addresses_hand_over(const struct addresses *addresses, struct profile *profile)
{
	struct address_count *count;

	TABLE_EACH(&addresses->counts, count) {
		count->next = table_get(&profile->addresses, (uintptr_t)count->function);
		if (!table_set(&profile->addresses, (uintptr_t)count->function, count))
			return false;
	}
	return true;
}
