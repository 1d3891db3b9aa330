tests += ['stacks', 'readers']
helpers += files('../report/scene.c')
