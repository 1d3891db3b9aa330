tests += ['events', 'places', 'record']
helpers += files('scene.c')
