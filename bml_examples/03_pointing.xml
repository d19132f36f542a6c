<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Pointing at built-in targets. Left and right are the agent's own. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>The exit is <sync id="exit"/>over there, and the gallery is <sync id="gallery"/>up those stairs.</text>
  </speech>
  <!-- Without a mode, the nearer hand points. -->
  <pointing id="p1" target="LEFT" strokeStart="s1:exit"/>
  <gaze id="z1" target="LEFT" ready="s1:exit" relax="s1:exit+0.7"/>
  <pointing id="p2" target="TOP_RIGHT" strokeStart="s1:gallery"/>
  <gaze id="z2" target="TOP_RIGHT" ready="s1:gallery" relax="s1:gallery+0.7"/>
</bml>
