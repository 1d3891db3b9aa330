#include "event/catalog.h"

#include "event/generic.h"
#include "event/name.h"
#include "event/pfm.h"
#include "event/pmu.h"
#include "event/tracefs.h"

struct walk {
	catalog_visitor *visit;
	void *context;
	struct arena arena;
	struct text text;
};

static struct error *each_generic(struct walk *walk, enum event_type type)
{
	struct attr attr = {.type = type};

	for (const struct generic_name *event; (event = generic_event(&attr)); attr.config++)
		TRY(walk->visit(walk->context, &(struct catalog_entry){event->name, event->alias}));
	return NULL;
}

static struct error *visit_text(struct walk *walk, struct catalog_entry entry)
{
	entry.name = text_string(&walk->text);
	TRY_ALLOC(!walk->text.failed);
	walk->text.length = 0;
	return walk->visit(walk->context, &entry);
}

static struct error *each_cache_event(struct walk *walk)
{
	struct attr attr;

	for (unsigned index = 0; generic_cache_event_at(index, &attr); index++) {
		event_name_from_attr(&walk->text, &attr);
		TRY(visit_text(walk, (struct catalog_entry){0}));
	}
	return NULL;
}

static struct error *each_of_pmu(struct walk *walk, const struct pmu *pmu)
{
	struct folder_names names;

	TRY(pseudo_file_list(&walk->arena, pmu->path, "format", "*", &names));
	for (size_t i = 0; i < names.count; i++)
		text_printf(&walk->text, "%s%c%s=N%s", i ? "" : pmu->name, i ? ',' : '/',
			    names.items[i], i + 1 == names.count ? "/" : "");
	if (names.count)
		TRY(visit_text(walk, (struct catalog_entry){.is_template = true}));
	TRY(pmu_alias_names(&walk->arena, pmu, &names));
	for (size_t i = 0; i < names.count; i++) {
		const char *file = arena_printf(&walk->arena, "events/%s", names.items[i]), *terms;

		TRY_ALLOC(file);
		TRY(pseudo_file_read(&walk->arena, pmu->path, file, &terms));
		text_printf(&walk->text, "%s/%s/", pmu->name, names.items[i]);
		TRY(visit_text(walk,
			       (struct catalog_entry){.alias = names.items[i], .detail = terms}));
	}
	return NULL;
}

static struct error *each_pmu_event(struct walk *walk)
{
	struct pmus pmus;

	TRY(pmus_read(&walk->arena, &pmus));
	for (size_t i = 0; i < pmus.count; i++)
		TRY(each_of_pmu(walk, &pmus.items[i]));
	return NULL;
}

static struct error *visit_tracepoint(void *context, const char *system, const char *event,
				      UNUSED u64 id)
{
	struct walk *walk = context;

	text_printf(&walk->text, "%s:%s", system, event);
	return visit_text(walk, (struct catalog_entry){0});
}

static struct error *each_of_kind(struct walk *walk, enum catalog_kind kind)
{
	switch (kind) {
	case CATALOG_HARDWARE:
		return each_generic(walk, EVENT_HARDWARE);
	case CATALOG_SOFTWARE:
		return each_generic(walk, EVENT_SOFTWARE);
	case CATALOG_CACHE:
		return each_cache_event(walk);
	case CATALOG_PMU:
		return each_pmu_event(walk);
	case CATALOG_TRACEPOINT:
		return tracefs_each(&walk->arena, "*", "*", visit_tracepoint, walk);
	default:
		return pfm_each(walk->visit, walk->context);
	}
}

struct error *catalog_each(enum catalog_kind kind, catalog_visitor *visit, void *context)
{
	struct walk walk = {visit, context};
	struct error *error = each_of_kind(&walk, kind);

	text_free(&walk.text);
	arena_free(&walk.arena);
	return error;
}
