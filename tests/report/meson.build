tests += ['graphs', 'json', 'properties', 'real', 'tables']
helpers += files('scene.c')
