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
    <key name="detail" type="s">
      <choices>
        <choice value="low"/>
        <choice value="normal"/>
        <choice value="high"/>
      </choices>
      <default>'normal'</default>
      <summary>3D detail</summary>
      <description>How far a simplified shape may stray from the true one: three pixels, one, or a third of one.</description>
    </key>
    <key name="high-contrast" type="b">
      <default>false</default>
      <summary>High contrast</summary>
    </key>
    <key name="reduce-motion" type="b">
      <default>false</default>
      <summary>Reduce motion</summary>
    </key>
    <key name="pause-animations" type="b">
      <default>false</default>
      <summary>Pause animations</summary>
    </key>
    <key name="speed" type="d">
      <range min="0.25" max="2"/>
      <default>1</default>
      <summary>Speed</summary>
      <description>A multiple of the world’s speed, for moving and turning.</description>
    </key>
    <key name="field-of-view" type="d">
      <range min="0.6" max="1.6"/>
      <default>1</default>
      <summary>Field of view</summary>
      <description>A multiple of the world’s field of view.</description>
    </key>
    <key name="key-bindings" type="a{ss}">
      <default>{}</default>
      <summary>Keys</summary>
      <description>The keys that have been changed, such as {'forward': 'i'}.</description>
    </key>
    <key name="other-files" type="s">
      <choices>
        <choice value="ask"/>
        <choice value="save"/>
        <choice value="ignore"/>
      </choices>
      <default>'ask'</default>
      <summary>Files that Cytosol cannot show</summary>
      <description>Whether to ask what to do with one, to save it in Downloads, or to ignore it.</description>
    </key>
  </schema>
</schemalist>
