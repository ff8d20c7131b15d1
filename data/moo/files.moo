// $vc.files: a small web server for the world's files, so that a MOO needs nothing beside it.

@class files

// 0 when another server has the files.
@property port 0
// Where clients find them if they do not say by what name they reached the MOO.
@property url ""

// Paths as binary strings, and at the same place {size, digest, {chunk, ...}}.
@property paths {}
@property stored {}

// A download never logs in, so the usual five minutes would cut a slow one short.
@property server_options #-1
@constant connect_timeout 3600

@verb serve
  "(port, URL)";
  this.server_options = this;
  `unlisten(this.port) ! E_INVARG';
  this.port = args[1];
  this.url = args[2];
  `this:listen() ! E_QUOTA, E_INVARG, E_PERM => raise(E_QUOTA, tostr("the MOO cannot listen on port ", this.port, "; choose another with --files-port"))';
.

@verb listen
  this.port && listen(this, this.port);
.

@verb base_url
  {host} = args;
  if (!this.port || typeof(host) != STR || length(host) > 255 || !match(host, "^[-a-z0-9._:]+$"))
    return this.url;
  endif
  return tostr("http://", index(host, ":") ? tostr("[", host, "]") | host, ":", this.port, "/");
.

@verb clear
  this.paths = this.stored = {};
.

@verb add_file
  "(path, size, digest). Its chunks follow.";
  {path, size, digest} = args;
  this.paths = {@this.paths, path};
  this.stored = {@this.stored, {size, digest, {}}};
.

@verb add_chunk
  this.stored[$][3] = {@this.stored[$][3], args[1]};
.

@verb do_login_command unguarded
  "The server calls this for each new connection to .port.";
  if (callers())
    return;
  endif
  try
    {request, known_digest} = this:read_request(player);
    this:answer(player, request, known_digest);
  except (E_INVARG)
    "The client has hung up.";
  endtry
  boot_player(player);
.

@verb read_request
  {connection} = args;
  request = read(connection);
  digest = "";
  for i in [1..100]
    if (!(header = read(connection)))
      return {request, digest};
    elseif (index(header, "If-None-Match: ") == 1)
      digest = header[16..$];
    endif
  endfor
  raise(E_INVARG);
.

@verb answer
  {connection, request, known_digest} = args;
  found = length(request) < 2000 && match(request, "^GET /%([^ ?]*%)");
  path = found ? strsub(strsub(substitute("%1", found), "~", "~7E"), "%", "~") | "";
  i = is_member(`encode_binary(decode_binary(path)) ! E_INVARG', this.paths);
  {size, digest, chunks} = i ? this.stored[i] | {0, "", {}};
  tag = toliteral(digest);
  status = !i ? "404 Not Found" | (tag == known_digest ? "304 Not Modified" | "200 OK");
  head = tostr("HTTP/1.1 ", status, "~0D~0AContent-Length: ", size, "~0D~0AETag: ", tag, "~0D~0ACache-Control: no-cache~0D~0AConnection: close~0D~0A~0D~0A");
  set_connection_option(connection, "hold-input", 1);
  set_connection_option(connection, "binary", 1);
  for chunk in ({head, @tag == known_digest ? {} | chunks})
    while (!notify(connection, chunk, 1))
      suspend(1);
    endwhile
    ticks_left() > 1000 && seconds_left() > 1 || suspend(0);
  endfor
  "Closing drops what is still queued.";
  suspend(0);
  while (buffered_output_length(connection))
    suspend(1);
  endwhile
.
