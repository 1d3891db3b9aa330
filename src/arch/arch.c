#include "arch/arch.h"

#include <fnmatch.h>

static const struct arch *const all[] = {
	&arch_x86_64,  &arch_i386,  &arch_arm64,   &arch_arm,	 &arch_ppc64,
	&arch_powerpc, &arch_s390x, &arch_riscv64, &arch_mips64, &arch_mips,
};

const struct arch *arch_by_uname(const char *machine)
{
	for (size_t i = 0; machine && i < COUNT_OF(all); i++)
		for (const char *const *pattern = all[i]->uname_patterns; *pattern; pattern++)
			if (fnmatch(*pattern, machine, 0) == 0)
				return all[i];
	return NULL;
}

const struct arch *arch_by_elf(u16 elf_machine, unsigned word_size)
{
	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i]->elf_machine == elf_machine && all[i]->word_size == word_size)
			return all[i];
	return NULL;
}

const char *arch_register_name(const struct arch *arch, unsigned bit)
{
	return arch && bit < arch->register_count ? arch->register_names[bit] : NULL;
}
