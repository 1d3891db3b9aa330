tests += ['stacks', 'readers', 'totals']
helpers += files('../report/scene.c')
