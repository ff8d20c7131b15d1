// $vc.wire: values as a client writes them. They are read piece by piece and never evaluated.
// A string keeps its ~XX escapes, so toliteral() writes any value back.

@class wire

// {name, the type of a scalar, how many make one value}
@constant elements {{"Bool", INT, 1}, {"Int32", INT, 1}, {"Float", FLOAT, 1}, {"Time", FLOAT, 1}, {"String", STR, 1}, {"Vec2f", FLOAT, 2}, {"Vec3f", FLOAT, 3}, {"Color", FLOAT, 3}, {"Rotation", FLOAT, 4}}
@constant largest_float 3.4028235e38
@constant largest_integer 4294967295.0
@constant deepest_list 32

@verb read_values
  "(\"value|value|\") => a list";
  {rest} = args;
  values = {};
  while (rest)
    {value, rest} = this:read_value(rest);
    index(rest, "|") == 1 || raise(E_INVARG, "expected a bar");
    values = {@values, value};
    rest = rest[2..$];
  endwhile
  return values;
.

@verb read_value
  "(text) => {the value at its start, the rest}";
  {text} = args;
  $vc:breathe();
  if (text[1..min($, 1)] == "\"")
    return this:read_string(text[2..$]);
  elseif (text[1..min($, 1)] == "{")
    return this:read_list(text[2..$]);
  elseif (found = match(text, "^#-?[0-9]+"))
    "LambdaMOO's numbers wrap at 32 bits, and must not come round to another object.";
    token = text[1..found[2]];
    return {tostr(toobj(token)) == token ? toobj(token) | $nothing, text[found[2] + 1..$]};
  elseif (found = match(text, "^-?[0-9]+%(%.[0-9]*%)?%(e[-+]?[0-9]+%)?"))
    token = text[1..found[2]];
    return {tostr(toint(token)) == token ? toint(token) | tofloat(token), text[found[2] + 1..$]};
  endif
  raise(E_INVARG, "expected a value");
.

@verb read_string
  "(what follows the opening quote) => {string, the rest}";
  {rest} = args;
  string = "";
  while (quote = index(rest, "\""))
    escape = index(rest[1..quote], "\\");
    if (!escape)
      return {string + rest[1..quote - 1], rest[quote + 1..$]};
    endif
    string = tostr(string, rest[1..escape - 1], rest[escape + 1]);
    rest = rest[escape + 2..$];
    $vc:breathe();
  endwhile
  raise(E_INVARG, "a string has no end");
.

@verb read_list
  "(what follows the opening brace) => {list, the rest}";
  "It keeps the enclosing lists itself, since a MOO allows only 50 nested calls.";
  {rest} = args;
  items = enclosing = {};
  while (1)
    rest = rest[match(rest, "^ *")[2] + 1..$];
    if (rest[1..min($, 1)] == "{")
      length(enclosing) + 1 < this.deepest_list || raise(E_INVARG, "lists are nested too deeply");
      {items, enclosing, rest} = {{}, {items, @enclosing}, rest[2..$]};
      continue;
    elseif (items || rest[1..min($, 1)] != "}")
      {item, rest} = this:read_value(rest);
      items = {@items, item};
    endif
    while (rest[1..min($, 1)] == "}")
      if (!enclosing)
        return {items, rest[2..$]};
      endif
      {items, enclosing, rest} = {{@enclosing[1], items}, enclosing[2..$], rest[2..$]};
    endwhile
    rest[1..min($, 1)] == "," || raise(E_INVARG, "expected a comma or a brace");
    rest = rest[2..$];
    $vc:breathe();
  endwhile
.

@verb lookup
  "({{name, value}, ...}, name [, default])";
  {pairs, name, ?default = ""} = args;
  for pair in (pairs)
    if (`equal(pair[1], name) && length(pair) > 1 ! E_TYPE, E_RANGE => 0')
      return pair[2];
    endif
  endfor
  return default;
.

@verb count_characters
  "(string) => its length once ~XX is read as UTF-8";
  {string} = args;
  count = length(string) - 2 * (length(string) - length(strsub(string, "~", "")));
  for continuation in ({"~8", "~9", "~A", "~B"})
    count = count - (length(string) - length(strsub(string, continuation, "", 1))) / 2;
  endfor
  return count;
.

@verb element
  "(VRML type) => its row of .elements, or 0 if it cannot travel";
  {type} = args;
  for element in (this.elements)
    if (is_member(type, {"SF" + element[1], "MF" + element[1]}) && type != "MFBool")
      return element;
    endif
  endfor
  return equal(type, "SFImage") && {"Image", INT, 1};
.

@verb conform
  "(VRML type or \"\" for any, value) => the value, with floats where the type has them";
  {type, value} = args;
  if (!type)
    return value;
  endif
  {name, scalar, width} = this:element(type);
  if (type[1] == "S" && name != "Image")
    return width == 1 ? this:conform_scalars(scalar, {value})[1] | this:conform_scalars(scalar, value, width);
  elseif (width == 1)
    value = this:conform_scalars(scalar, value);
    name != "Image" || (length(value) > 2 && min(@value[1..3]) >= 0 && value[3] <= 4 && tofloat(value[1]) * tofloat(value[2]) == tofloat(length(value) - 3)) || raise(E_TYPE);
    return value;
  endif
  typeof(value) == LIST || raise(E_TYPE);
  for i in [1..length(value)]
    value[i] = this:conform_scalars(scalar, value[i], width);
  endfor
  return value;
.

@verb conform_scalars
  {scalar, items, ?width = 0} = args;
  (typeof(items) == LIST && (!width || length(items) == width)) || raise(E_TYPE);
  largest = scalar == FLOAT ? this.largest_float | (scalar == INT && this.largest_integer);
  for i in [1..length(items)]
    if (scalar == FLOAT && typeof(items[i]) == INT)
      items[i] = tofloat(items[i]);
    endif
    (typeof(items[i]) == scalar && (!largest || abs(tofloat(items[i])) <= largest)) || raise(E_TYPE);
    i % 100 || $vc:breathe();
  endfor
  $vc:breathe();
  return items;
.
