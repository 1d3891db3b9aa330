tests += ['dump', 'finding', 'node']
helpers += files('../names/probe.c', '../names/tiny_elf.c', 'made_dump.c')
