# With clang these are fuzzers, for "./dev fuzz". Otherwise they only replay the files in samples/.
has_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
libfuzzer_dep = declare_dependency(
  sources: 'cyt-fuzz.c',
  compile_args: has_libfuzzer ? ['-DCYT_WITH_LIBFUZZER'] : [],
  link_args: has_libfuzzer ? ['-fsanitize=fuzzer'] : [],
)

false_worker = executable('false-worker', 'false-worker.c', c_args: uninstrumented, override_options: unsanitized)

molecule = '../../examples/molecule-thing/src'
chart = '../../plugins/chart'
executable('fuzz-client',
  'fuzz-client.c',
  chart / 'cyt-chart-data.c',
  chart / 'cyt-chart-model.c',
  chart / 'cyt-chart-plot.c',
  molecule / 'mol-bonds.c',
  molecule / 'mol-elements.c',
  molecule / 'mol-exposure.c',
  molecule / 'mol-pdb.c',
  molecule / 'mol-vrml.c',
  c_args: '-DCYT_FALSE_WORKER="@0@"'.format(false_worker.full_path()),
  include_directories: [molecule, '../../plugins'],
  dependencies: [libfuzzer_dep, json_dep, records_dep, world_dep],
)

executable('fuzz-server', 'fuzz-server.c', dependencies: [libfuzzer_dep, server_dep])
