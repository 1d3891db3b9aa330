tests += ['processes', 'servers', 'shelf']
helpers += files('../names/probe.c', '../names/tiny_elf.c', 'built.c')
