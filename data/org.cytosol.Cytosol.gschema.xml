<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="cytosol">
  <schema id="org.cytosol.Cytosol" path="/org/cytosol/Cytosol/">
    <key name="server-address" type="s">
      <default>''</default>
      <summary>The school’s server</summary>
      <description>The address that Join a Class starts with. While this key is locked, no other address can be joined.</description>
    </key>
    <key name="text-scale" type="d">
      <range min="1" max="2"/>
      <default>1</default>
      <summary>Text size</summary>
      <description>A multiple of the desktop’s text size.</description>
    </key>
    <key name="high-contrast" type="b">
      <default>false</default>
      <summary>High contrast</summary>
    </key>
    <key name="reduce-motion" type="b">
      <default>false</default>
      <summary>Reduce motion</summary>
    </key>
  </schema>
</schemalist>
