helpers += files('story.c')
tests += ['damage', 'inputs', 'large', 'layouts', 'order', 'preview', 'real', 'samples']
