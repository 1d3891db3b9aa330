tests += ['compare', 'noise']
helpers += files('../report/scene.c')
