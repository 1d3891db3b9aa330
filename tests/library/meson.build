tests += ['calls', 'installed']
foreach example : ['hottest', 'switches']
  executable(example, '../../examples' / example + '.c', dependencies: libanyperf, build_by_default: false)
endforeach
