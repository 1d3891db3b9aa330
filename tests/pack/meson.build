tests += ['archive', 'contents', 'doctor', 'output', 'unpack']
helpers += files('scene.c', '../names/probe.c', '../names/tiny_elf.c', '../lines/subject.c')
