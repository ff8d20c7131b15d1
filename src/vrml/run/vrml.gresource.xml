<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/vrml">
    <file>script-prelude.js</file>
  </gresource>
</gresources>
