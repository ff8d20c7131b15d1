// $vc.installer: what "cytosol-tool moo-install" calls to load these files. The tool makes $vc,
// this object and its verbs with bare builtins. docs/moo.md describes the format.

@class installer

@verb create
  "(parent) => a child. The cores count quota in bytes, and forbid a bare create() even to wizards.";
  quota = $vc.owner.ownership_quota;
  $vc.owner.ownership_quota = 1;
  try
    return create(args[1], $vc.owner);
  finally
    $vc.owner.ownership_quota = quota;
  endtry
.

@verb define_class
  "(name, parent's name or \"\") => $vc.(name), made if it is new";
  {name, parent_name} = args;
  parent = parent_name ? $vc.(parent_name) | $root_class;
  this:define_property($vc, name, $nothing);
  if (!valid($vc.(name)))
    $vc.(name) = this:create(parent);
    $vc.(name).name = "Cytosol " + name;
  endif
  return $vc.(name);
.

@verb define_property
  "(object, name, first value). Only wizards can read it, and one that exists keeps its value.";
  {object, name, value} = args;
  if (`property_info(object, name) ! E_PROPNF' == E_PROPNF)
    add_property(object, name, value, {$vc.owner, ""});
  endif
.

@verb define_verb
  "(object, names, lines of code)";
  {object, names, code} = args;
  if (!(names in verbs(object)))
    add_verb(object, {$vc.owner, "rxd", names}, {"this", "none", "this"});
  endif
  if (errors = set_verb_code(object, names in verbs(object), code))
    raise(E_INVARG, tostr("the verb ", names, ": ", errors[1]));
  endif
.

@verb hook
  "(name of a verb on #0, lines of code). Puts them first in that verb, unless it calls $vc already.";
  {name, code} = args;
  if (!`verb_info(#0, name) ! E_VERBNF')
    add_verb(#0, {$vc.owner, "rxd", name}, {"this", "none", "this"});
  endif
  old = verb_code(#0, name);
  if (!index(tostr(@old), "$vc:") && (errors = set_verb_code(#0, name, {@code, @old})))
    raise(E_INVARG, tostr("#0:", name, ": ", errors[1]));
  endif
.

@verb finish
  "Each observer is told in a task of its own, and the cores allow an owner 300.";
  this:define_property($vc.owner, "queued_task_limit", 100000);
  this:hook("do_out_of_band_command", {"if (!callers() && $vc:read_command(argstr))", "return;", "endif"});
  for name in ({"user_created", "user_connected", "user_reconnected", "user_disconnected", "user_client_disconnected", "server_started"})
    this:hook(name, {"callers() || $vc:(verb)(@args);"});
  endfor
.
