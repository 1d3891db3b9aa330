tests += ['generated', 'listing']
helpers += files('../jit/made_dump.c', '../names/probe.c', '../names/tiny_elf.c')
