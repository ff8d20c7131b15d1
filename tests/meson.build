# "meson test" runs these from the build folder. "./dev test" also runs the Python tests, which
# drive the installed programs.
test_env = environment({
  'CYTOSOL_MEDIA_WORKER': media_worker.full_path(),
  'CYTOSOL_PLUGIN_PATH': plugin_build_dir,
  'CYTOSOL_SCRIPT_WORKER': script_worker.full_path(),
  'CYTOSOL_SERVER': server.full_path(),
  'CYTOSOL_SHARED': meson.project_source_root() / '..' / 'shared',
  'CYTOSOL_TEST_DATA': meson.current_source_dir() / 'data',
  'G_SLICE': 'always-malloc',
})

test_world_lib = static_library('test-world', 'unit/cyt-test-world.c', dependencies: world_dep)

foreach name : ['behaviours', 'events', 'geometry', 'instancing', 'media', 'navigation', 'parser', 'pictures', 'scripts', 'sensors', 'session', 'vrml1', 'wire']
  program = executable('test-' + name, 'unit' / 'test-' + name + '.c', link_with: test_world_lib, dependencies: [world_dep, epoxy_dep])
  test(name, program, env: test_env, protocol: 'tap', timeout: 300)
endforeach

subdir('fuzz')
