#include "machine.h"

#include <stdlib.h>

static void pmu_file(const char *pmu, const char *name, const char *text)
{
	write_text(formatted("sys/bus/event_source/devices/%s/%s", pmu, name),
		   formatted("%s\n", text));
}

static void make_pmu(const char *pmu, const char *type)
{
	pmu_file(pmu, "type", type);
	pmu_file(pmu, "format/event", "config:0-7,32-35");
	pmu_file(pmu, "format/umask", "config:8-15");
}

static void make_core(const char *pmu, const char *type)
{
	make_pmu(pmu, type);
	pmu_file(pmu, "format/edge", "config:18");
	pmu_file(pmu, "format/ldlat", "config1:0-15");
	pmu_file(pmu, "events/mem-loads", "event=0xcd,umask=0x1,ldlat=3");
	pmu_file(pmu, "events/per-core", "event=0x2,umask=?");
}

static void make_controller(const char *pmu, const char *type)
{
	make_pmu(pmu, type);
	pmu_file(pmu, "cpumask", "0,8");
	pmu_file(pmu, "events/cas_count_read", "event=0x04,umask=0x03");
}

static void make_the_rest(void)
{
	make_controller("uncore_imc_0", "20");
	make_controller("uncore_imc_1", "21");
	make_pmu("power", "30");
	pmu_file("power", "events/energy-pkg", "event=0x02");
	pmu_file("power", "events/energy-pkg.scale", "2.5e-1");
	pmu_file("power", "events/energy-pkg.unit", "Joules");
	write_text("tracing/events/enable", "0\n");
	write_text("tracing/events/sched/enable", "0\n");
	write_text("tracing/events/sched/sched_switch/id", "300\n");
	write_text("tracing/events/sched/sched_waking/id", "301\n");
	write_text("tracing/events/sched/sched_wakeup/id", "302\n");
	write_text("tracing/events/9p/9p_client_req/id", "400\n");
	setenv("SYSFS_PATH", "sys", true);
	setenv("TRACEFS_PATH", "tracing", true);
}

void make_machine(void)
{
	make_core("cpu", "4");
	make_the_rest();
}

void make_hybrid_machine(void)
{
	make_core("cpu_core", "4");
	pmu_file("cpu_core", "cpus", "0-7");
	make_core("cpu_atom", "10");
	pmu_file("cpu_atom", "cpus", "8-15");
	make_the_rest();
}
