#include "event/models.h"

#include <string.h>

#include "base/scan.h"

/* The first that fits counts. After a change, run scripts/make-event-tables.py. */
const struct cpu_model cpu_models[] = {
	{"coreduo", "Intel Core Duo", VENDOR_INTEL, 6, "14"},
	{"core", "Intel Core 2", VENDOR_INTEL, 6, "15,22,23,29"},
	{"nhm", "Intel Nehalem", VENDOR_INTEL, 6, "26,30,31"},
	{"nhm_ex", "Intel Nehalem EX", VENDOR_INTEL, 6, "46"},
	{"wsm", "Intel Westmere", VENDOR_INTEL, 6, "37"},
	{"wsm_dp", "Intel Westmere EP and EX", VENDOR_INTEL, 6, "44,47"},
	{"snb", "Intel Sandy Bridge", VENDOR_INTEL, 6, "42"},
	{"snb_ep", "Intel Sandy Bridge EP", VENDOR_INTEL, 6, "45"},
	{"ivb", "Intel Ivy Bridge", VENDOR_INTEL, 6, "58"},
	{"ivb_ep", "Intel Ivy Bridge EP", VENDOR_INTEL, 6, "62"},
	{"hsw", "Intel Haswell", VENDOR_INTEL, 6, "60,69,70"},
	{"hsw_ep", "Intel Haswell EP", VENDOR_INTEL, 6, "63"},
	{"bdw", "Intel Broadwell", VENDOR_INTEL, 6, "61,71"},
	{"bdw_ep", "Intel Broadwell EP", VENDOR_INTEL, 6, "79,86"},
	{"skl", "Intel Skylake to Comet Lake", VENDOR_INTEL, 6, "78,94,142,158,165,166"},
	{"clx", "Intel Cascade Lake", VENDOR_INTEL, 6, "85", 5},
	{"skx", "Intel Skylake X", VENDOR_INTEL, 6, "85"},
	{"icl", "Intel Ice, Tiger and Rocket Lake", VENDOR_INTEL, 6, "125,126,140,141,157,167"},
	{"icx", "Intel Ice Lake X and D", VENDOR_INTEL, 6, "106,108"},
	{"spr", "Intel Sapphire Rapids", VENDOR_INTEL, 6, "143"},
	{"atom", "Intel Bonnell and Saltwell", VENDOR_INTEL, 6, "28,38,39,53,54"},
	{"slm", "Intel Silvermont and Airmont", VENDOR_INTEL, 6, "55,76,77"},
	{"glm", "Intel Goldmont", VENDOR_INTEL, 6, "92,95"},
	{"tmt", "Intel Tremont", VENDOR_INTEL, 6, "134,150"},
	{"knl", "Intel Knights Landing", VENDOR_INTEL, 6, "87"},
	{"knm", "Intel Knights Mill", VENDOR_INTEL, 6, "133"},
	{"amd64_fam10h_barcelona", "AMD Barcelona", VENDOR_AMD, 16, "2"},
	{"amd64_fam10h_shanghai", "AMD Shanghai", VENDOR_AMD, 16, "4-6"},
	{"amd64_fam10h_istanbul", "AMD Istanbul", VENDOR_AMD, 16, "8,9"},
	{"amd64_fam14h_bobcat", "AMD Bobcat", VENDOR_AMD, 20, "0-15"},
	{"amd64_fam15h_interlagos", "AMD Bulldozer and Piledriver", VENDOR_AMD, 21, "0-31"},
	{"amd64_fam16h", "AMD Jaguar", VENDOR_AMD, 22, "0-63"},
	{"amd64_fam17h_zen1", "AMD Zen and Zen+", VENDOR_AMD, 23, "0-47"},
	{"amd64_fam17h_zen2", "AMD Zen 2", VENDOR_AMD, 23, "48-79,96-127,144-175"},
	{"amd64_fam19h_zen3", "AMD Zen 3", VENDOR_AMD, 25, "0-15,32-95"},
	{"amd64_fam19h_zen4", "AMD Zen 4", VENDOR_AMD, 25, "16-31,96-175"},
	{"arm_ac7", "Arm Cortex-A7", VENDOR_ARM, 0x41, "0xc07"},
	{"arm_ac8", "Arm Cortex-A8", VENDOR_ARM, 0x41, "0xc08"},
	{"arm_ac9", "Arm Cortex-A9", VENDOR_ARM, 0x41, "0xc09"},
	{"arm_ac15", "Arm Cortex-A15", VENDOR_ARM, 0x41, "0xc0f"},
	{"arm_ac53", "Arm Cortex-A53", VENDOR_ARM, 0x41, "0xd03"},
	{"arm_ac57", "Arm Cortex-A57", VENDOR_ARM, 0x41, "0xd07"},
	{"arm_n1", "Arm Neoverse N1", VENDOR_ARM, 0x41, "0xd0c"},
	{"arm_n2", "Arm Neoverse N2", VENDOR_ARM, 0x41, "0xd49"},
	{"arm_v1", "Arm Neoverse V1", VENDOR_ARM, 0x41, "0xd40"},
	{"arm_v2", "Arm Neoverse V2", VENDOR_ARM, 0x41, "0xd4f"},
	{"arm_thunderx2", "Cavium ThunderX2", VENDOR_ARM, 0x43, "0x0af"},
	{"arm_a64fx", "Fujitsu A64FX", VENDOR_ARM, 0x46, "0x001"},
	{"arm_kunpeng", "HiSilicon Kunpeng 920", VENDOR_ARM, 0x48, "0xd01"},
	{"arm_xgene", "Applied Micro X-Gene", VENDOR_ARM, 0x50, "0x000"},
	{"power7", "IBM POWER7", VENDOR_POWER, 0, "0x3f,0x4a"},
	{"power8", "IBM POWER8", VENDOR_POWER, 0, "0x4b-0x4d"},
	{"power9", "IBM POWER9", VENDOR_POWER, 0, "0x4e"},
	{"power10", "IBM Power10", VENDOR_POWER, 0, "0x80"},
	{0},
};

struct cpu_id {
	enum cpu_vendor vendor;
	u64 family, number, stepping;
};

static bool scan_x86(const char *at, const char *maker, struct cpu_id *id)
{
	if (strncmp(at, maker, strlen(maker)) != 0)
		return false;
	at += strlen(maker);
	return scan_unsigned(&at, &id->family) && scan_char(&at, ',') &&
	       scan_unsigned(&at, &id->number) && scan_char(&at, ',') &&
	       scan_unsigned(&at, &id->stepping) && !*at;
}

static bool scan_id(const char *at, struct cpu_id *id)
{
	enum { MIDR_LENGTH = 2 + 16, PVR_LENGTH = 2 + 8 };
	u64 value;

	if (strncmp(at, "0x", 2) == 0 && whole_hex_number(at, &value)) {
		if (strlen(at) == MIDR_LENGTH)
			*id = (struct cpu_id){VENDOR_ARM, value >> 24, value >> 4 & 0xfff};
		else
			*id = (struct cpu_id){VENDOR_POWER, 0, value >> 16};
		return strlen(at) == MIDR_LENGTH || strlen(at) == PVR_LENGTH;
	}
	/* Older versions of perf give POWER's version and revision in decimal. */
	*id = (struct cpu_id){VENDOR_POWER};
	if (scan_unsigned(&at, &id->number))
		return scan_char(&at, ',') && scan_unsigned(&at, &value) && !*at;
	id->vendor = at[0] == 'A' ? VENDOR_AMD : VENDOR_INTEL;
	return scan_x86(at, id->vendor == VENDOR_AMD ? "AuthenticAMD," : "GenuineIntel,", id);
}

static bool list_has(const char *at, u64 number)
{
	u64 first, last;

	while (scan_range(&at, &first, &last)) {
		if (number >= first && number <= last)
			return true;
		scan_char(&at, ',');
	}
	return false;
}

const struct cpu_model *cpu_model_of_id(const char *text)
{
	struct cpu_id id;

	if (!scan_id(text, &id))
		return NULL;
	for (const struct cpu_model *model = cpu_models; model->name; model++)
		if (model->vendor == id.vendor && model->family == id.family &&
		    id.stepping >= model->first_stepping && list_has(model->numbers, id.number))
			return model;
	return NULL;
}

const struct cpu_model *cpu_model_named(const char *name)
{
	for (const struct cpu_model *model = cpu_models; model->name; model++)
		if (strcasecmp(model->name, name) == 0)
			return model;
	return NULL;
}
