tests += ['finding', 'showing']
helpers += files('scene.c')
