// $vc: what the hooks on #0 call. It hands each client's commands to that client's avatar.

@class vc

// A MOO player, and at the same place the $vc.player that stands for them.
@property users {}
@property avatars {}

// From world.json.
@property world ""
@property world_title ""
@property start #-1
@property arrivals {}
@property goals {}
@property personal_things {}

// ToastStunt has a finer clock than time().
@constant has_ftime `function_info("ftime") ! E_INVARG' != E_INVARG

// Nearly every line is a move written like this, and one match is far cheaper than $vc.wire.
@constant plain_move strsub("^#%$#vc move|{N, N, N}|{N, N, N, N}|%(#[0-9]+%)|$", "N", "%(-?[0-9]+%.[0-9]+%)")

@verb user_created user_connected user_reconnected
  {user} = args;
  if (i = user in this.users)
    this.avatars[i]:forget_client();
  endif
  notify(user, "#Ready|1|");
.

@verb user_disconnected user_client_disconnected
  {user} = args;
  if (i = user in this.users)
    this.avatars[i]:leave();
    if ($object_utils:isa(user, $guest))
      recycle(this.avatars[i]);
    endif
  endif
.

@verb server_started
  `this.files:listen() ! E_QUOTA, E_INVARG, E_PERM => server_log("Cytosol: the port for files is in use")';
.

@verb read_command
  "(line) => whether it was ours";
  {line} = args;
  "Called verbs inherit argstr, and hello's holds the key.";
  argstr = "";
  avatar = (i = player in this.users) ? this.avatars[i] | $nothing;
  has_greeted = i && avatar.key_field;
  if (has_greeted && length(line) < 200 && (found = match(line, this.plain_move)))
    {x, y, z, ax, ay, az, angle, room, unused} = found[3];
    orientation = {tofloat(line[ax[1]..ax[2]]), tofloat(line[ay[1]..ay[2]]), tofloat(line[az[1]..az[2]]), tofloat(line[angle[1]..angle[2]])};
    if (max(@orientation) < 1e9 && min(@orientation) > -1e9)
      avatar:step({tofloat(line[x[1]..x[2]]), tofloat(line[y[1]..y[2]]), tofloat(line[z[1]..z[2]])}, orientation, toobj(line[room[1]..room[2]]));
      return 1;
    endif
  endif
  if (line[1..min($, 6)] != "#$#vc ")
    return 0;
  endif
  name = line[7..(index(line, "|") || length(line) + 1) - 1];
  if (!valid(player))
    name == "status" && notify(player, tostr("#Status|", toliteral(this:status()), "|"));
  elseif (length(line) > 65536)
    notify(player, "That line is too long, and was ignored.");
  elseif (!has_greeted && name != "hello")
    notify(player, "A command came before \"hello\", and was ignored.");
  elseif (is_member(name, this.commands.known))
    try
      this.commands:(name)(avatar, line[length(name) + 8..$]);
    except (E_ARGS, E_FLOAT, E_INVARG, E_RANGE, E_TYPE)
      notify(player, tostr("The command \"", name, "\" had the wrong values, and was ignored."));
    endtry
  endif
  return 1;
.

@verb status
  present = 0;
  for avatar in (this.avatars)
    present = present + valid(avatar.location);
  endfor
  return {{"version", "MOO " + server_version()}, {"world", this.world_title}, {"players", present}};
.

@verb make_avatar
  {user} = args;
  avatar = this.installer:create(this.player);
  avatar.user = user;
  this.users = {@this.users, user};
  this.avatars = {@this.avatars, avatar};
  return avatar;
.

@verb now
  "=> seconds since 1970. LambdaMOO counts only whole ones, and the middle is the best guess.";
  return this.has_ftime ? call_function("ftime") | tofloat(time()) + 0.5;
.

@verb breathe
  "Renews the task's ticks if they are low. The client's next commands wait meanwhile, to stay in order.";
  if (ticks_left() > 5000 && seconds_left() > 1)
    return;
  endif
  options = {"hold-input", "disable-oob"};
  for option in (options)
    `set_connection_option(player, option, 1) ! E_INVARG';
  endfor
  suspend(0);
  for option in (options)
    `set_connection_option(player, option, 0) ! E_INVARG';
  endfor
.

@verb log_error
  "(what was being done, the error as an except clause gives it)";
  {doing, error} = args;
  frame = error[4][1];
  server_log(tostr("Cytosol: ", doing, ": ", error[2], " in ", frame[4], ":", frame[2], ", line ", frame[6]));
.
