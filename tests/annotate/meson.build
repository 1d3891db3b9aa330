tests += ['choice', 'generated', 'listing', 'modules', 'references']
helpers += files('x86.c', '../jit/made_dump.c', '../names/probe.c', '../names/tiny_elf.c')
