"""As much of GNOME's session manager as keeps a computer awake. It prints what it is asked."""

from gi.repository import Gio, GLib

NAME = "org.gnome.SessionManager"
INTERFACE = f"""<node><interface name="{NAME}">
  <method name="Inhibit"><arg type="s"/><arg type="u"/><arg type="s"/><arg type="u"/>
    <arg type="u" direction="out"/></method>
  <method name="Uninhibit"><arg type="u"/></method>
</interface></node>"""


def on_call(bus, sender, path, interface, method, arguments, call):
    """The flags serve as the cookie."""
    flags = arguments[-1]
    print(method, flags, flush=True)
    call.return_value(GLib.Variant("(u)", (flags,)) if method == "Inhibit" else None)


if __name__ == "__main__":
    session = Gio.bus_get_sync(Gio.BusType.SESSION)
    session.register_object("/org/gnome/SessionManager",
                            Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], on_call)
    Gio.bus_own_name_on_connection(session, NAME, Gio.BusNameOwnerFlags.NONE,
                                   lambda *_: print("Ready", flush=True))
    GLib.MainLoop().run()
