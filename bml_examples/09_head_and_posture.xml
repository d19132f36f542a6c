<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Head, gaze and posture. A Shift lasts; the plain forms pass. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <postureShift id="fold" start="0">
    <pose part="ARMS" lexeme="ARMS_CROSSED"/>
  </postureShift>
  <speech id="s1" start="0.6">
    <text><sync id="no"/>No, I don't think so. <sync id="think"/>Let me think about it.
      <sync id="yes"/>Yes, perhaps you are right after all.</text>
  </speech>
  <head id="h1" lexeme="SHAKE" repetition="2" stroke="s1:no+0.2"/>
  <gaze id="z1" target="TOP_LEFT" start="s1:think-0.3" end="s1:yes"/>
  <head id="h2" lexeme="NOD" amount="0.7" stroke="s1:yes+0.2"/>
  <postureShift id="open" start="s1:yes">
    <pose part="ARMS" lexeme="ARMS_DOWN"/>
    <pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/>
  </postureShift>
</bml>
