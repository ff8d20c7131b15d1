script_channel = files('cyt-script-channel.c')

script_lib = static_library('script', 'cyt-script.c', script_channel, dependencies: base_dep, pic: true)
script_dep = declare_dependency(link_with: script_lib, dependencies: base_dep)

duktape_source = get_option('duktape_source')
if not fs.exists(duktape_source / 'duktape.c')
  error('No duktape.c in @0@: install duktape-dev, or set -Dduktape_source'.format(duktape_source))
endif
duktape_dep = declare_dependency(compile_args: ['-isystem', duktape_source])

# The sanitizers' shadow memory does not fit under the worker's address-space limit.
unsanitized = ['b_sanitize=none']
uninstrumented = cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link')

duktape_lib = static_library('duktape', 'cyt-duktape.c',
  dependencies: duktape_dep,
  c_args: uninstrumented,
  override_options: unsanitized + ['optimization=2', 'debug=false'],
)

script_worker = executable('cytosol-script-worker',
  'cyt-worker-main.c',
  'cyt-worker-sandbox.c',
  'cyt-worker-values.c',
  script_channel,
  link_with: duktape_lib,
  dependencies: [base_dep, duktape_dep, dependency('libseccomp')],
  c_args: uninstrumented,
  override_options: unsanitized,
  install: true,
  install_dir: pkglibexecdir,
)
