tests += ['browser', 'command']
helpers += files('../report/scene.c')
