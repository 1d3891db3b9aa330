/* 32-bit Arm's own unwind tables: .ARM.exidx and .ARM.extab. */
#pragma once

#include "arch/unwinding.h"
#include "binary/elf/elf_file.h"

/*
 * The rule for the body of the function that holds `address`. False if the file has no such table,
 * or the entry says that it cannot unwind. Thread-safe: it does not use libelf.
 */
bool exidx_rule(const struct elf_file *file, u64 address, struct unwind_rule *rule);
