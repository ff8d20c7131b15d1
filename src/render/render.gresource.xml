<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cytosol/render">
    <file>shape.glsl</file>
  </gresource>
</gresources>
