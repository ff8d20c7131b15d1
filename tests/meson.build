# Tests that read public files look for them here, and skip if they are absent.
test_env = environment({
  'CYTOSOL_SHARED': meson.project_source_root() / '..' / 'shared',
  'G_SLICE': 'always-malloc',
})

foreach name : ['wire']
  test(name, executable('test-' + name, 'unit' / 'test-' + name + '.c', dependencies: wire_dep),
       env: test_env, protocol: 'tap')
endforeach
