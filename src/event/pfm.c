#include "event/pfm.h"

#include <pthread.h>

#include "base/put.h"
#include "base/text.h"
#include "event/pfm_library.h"

/* libpfm4 keeps its state in globals, so the whole process takes turns. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;
static struct libpfm pfm;

static struct error *start(void)
{
	if (started)
		return NULL;
	TRY(libpfm_open(&pfm));

	int status = pfm.pfm_initialize();

	started = status == PFM_SUCCESS;
	return started ? NULL : error_new(ERROR_FAILED, "libpfm4: %s", pfm.pfm_strerror(status));
}

static struct error *encode(const char *name, struct event_choice *choice, bool *found)
{
	struct perf_event_attr native = {.size = sizeof(native)};
	pfm_perf_encode_arg_t request = {.attr = &native, .size = sizeof(request)};

	TRY(start());

	int status = pfm.pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3 | PFM_PLMH,
						   PFM_OS_PERF_EVENT_EXT, &request);

	if (status == PFM_ERR_NOTFOUND)
		return NULL;
	if (status != PFM_SUCCESS)
		return error_new(ERROR_USAGE, "libpfm4: %s", pfm.pfm_strerror(status));
	attr_decode(&choice->attr, (struct bytes){(const u8 *)&native, sizeof(native)},
		    HOST_BIG_ENDIAN);
	choice->attr.size = 0;
	choice->has_levels = native.exclude_user || native.exclude_kernel;
	*found = true;
	return NULL;
}

struct error *pfm_encode(const char *name, struct event_choice *choice, bool *found)
{
	*found = false;
	pthread_mutex_lock(&lock);

	struct error *error = encode(name, choice, found);

	pthread_mutex_unlock(&lock);
	return error;
}

struct walk {
	catalog_visitor *visit;
	void *context;
	struct text name;
	const char *pmu; /* NULL for the core's, whose names need no prefix */
};

static struct error *visit_name(struct walk *walk, const char *event, const char *mask,
				const char *description)
{
	walk->name.length = 0;
	if (walk->pmu)
		text_printf(&walk->name, "%s::", walk->pmu);
	text_printf(&walk->name, "%s%s%s", event, *mask ? ":" : "", mask);

	struct catalog_entry entry = {text_string(&walk->name), .detail = description};

	TRY_ALLOC(!walk->name.failed);
	return walk->visit(walk->context, &entry);
}

static struct error *visit_event(struct walk *walk, int index)
{
	pfm_event_info_t event = {.size = sizeof(event)};
	bool has_masks = false;

	if (pfm.pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
		return NULL;
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = {.size = sizeof(mask)};

		if (pfm.pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
		    mask.type == PFM_ATTR_UMASK) {
			has_masks = true;
			TRY(visit_name(walk, event.name, mask.name, mask.desc));
		}
	}
	return has_masks ? NULL : visit_name(walk, event.name, "", event.desc);
}

static struct error *visit_all(struct walk *walk)
{
	/* The installed library may know more PMUs than the header did. */
	enum { PMU_LIMIT = 4096 };

	TRY(start());
	for (int number = 0; number < PMU_LIMIT; number++) {
		pfm_pmu_info_t pmu = {.size = sizeof(pmu)};

		if (pfm.pfm_get_pmu_info((pfm_pmu_t)number, &pmu) != PFM_SUCCESS ||
		    !pmu.is_present || pmu.type == PFM_PMU_TYPE_OS_GENERIC)
			continue;
		walk->pmu = pmu.type == PFM_PMU_TYPE_CORE ? NULL : pmu.name;
		for (int index = pmu.first_event; index != -1;
		     index = pfm.pfm_get_event_next(index))
			TRY(visit_event(walk, index));
	}
	return NULL;
}

struct error *pfm_each(catalog_visitor *visit, void *context)
{
	struct walk walk = {visit, context};

	pthread_mutex_lock(&lock);

	struct error *error = visit_all(&walk);

	pthread_mutex_unlock(&lock);
	text_free(&walk.name);
	return error;
}
