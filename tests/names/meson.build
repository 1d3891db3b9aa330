tests += ['demangle', 'elf', 'jit', 'kernel', 'simpleperf', 'symbols', 'trust']
helpers += files('probe.c', 'tiny_elf.c')
