tests += ['choice', 'generated', 'listing', 'modules', 'references']
helpers += files('../jit/made_dump.c', '../names/probe.c', '../names/tiny_elf.c')
