<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Everything together. Slack lets the realizer ease the phases, and importance settles any overlap. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text><sync id="welcome"/>Welcome to the old town. <sync id="most"/>Most of our <sync id="visitors"/>visitors
      <sync id="come"/>come for the tower <sync id="tower"/>over there. It was <sync id="built"/>built in
      <sync id="year"/>1642, and its gate is shaped <sync id="gate"/>like this, with a high pointed arch.
      Along the front, five windows stand <sync id="row"/>in a row, side by side. Each one is only
      <sync id="wide"/>this wide, so the <sync id="rooms"/>rooms are rather <sync id="dark"/>dark.
      <sync id="follow"/>Follow me, please!</text>
  </speech>
  <gesture id="g1" lexeme="WELCOME" strokeStart="s1:welcome"/>
  <gesture id="g2" lexeme="BEAT" strokeStart="s1:most-0.1"/>
  <gesture id="g3" lexeme="BEAT" strokeStart="s1:visitors-0.1"/>
  <gesture id="g4" lexeme="BEAT" strokeStart="s1:come-0.1"/>
  <!-- A pointing with a form names its own target, which a gaze can then use. -->
  <pointing id="p1" target="tower" mode="LEFT_HAND" strokeStart="s1:tower">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="LEFT" shape="POINT" fingers="5,2,6"><stroke points="52,10,44"/></hand>
      </form>
    </description>
  </pointing>
  <gaze id="z1" target="tower" ready="s1:tower" relax="s1:tower+0.7"/>
  <gesture id="g5" lexeme="BEAT" strokeStart="s1:built-0.1"/>
  <gesture id="g6" lexeme="BEAT" strokeStart="s1:year-0.1"/>
  <!-- The gate: down both sides of the arch, and then straight to the ground. -->
  <gesture id="g7" lexeme="TRACE" mode="BOTH_HANDS" strokeStart="s1:gate">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" object="gate" importance="0.9" slack="0.25" together="true">
        <hand side="RIGHT" shape="POINT">
          <stroke smooth="true" points="-2,7,46 -11,0,46 -16,-12,46"/>
          <stroke points="-16,-12,46 -16,-32,45"/>
        </hand>
        <hand side="LEFT" shape="POINT">
          <stroke smooth="true" points="2,7,46 11,0,46 16,-12,46"/>
          <stroke points="16,-12,46 16,-32,45"/>
        </hand>
      </form>
    </description>
  </gesture>
  <gaze id="z2" target="HANDS" ready="s1:gate" relax="s1:gate+1.2"/>
  <gesture id="g8" lexeme="ARRANGEMENT" strokeStart="s1:row"/>
  <gesture id="g9" lexeme="SIZE" mode="BOTH_HANDS" strokeStart="s1:wide">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" object="window" importance="0.7" slack="0.25">
        <hand side="RIGHT" shape="FLAT" palm="IN"><stroke points="-10,-16,34"/></hand>
        <hand side="LEFT" shape="FLAT" palm="IN"><stroke points="10,-16,34"/></hand>
      </form>
    </description>
  </gesture>
  <gesture id="g10" lexeme="BEAT" strokeStart="s1:rooms-0.1"/>
  <gesture id="g11" lexeme="BEAT" strokeStart="s1:dark-0.1"/>
  <gesture id="g12" lexeme="BECKON" strokeStart="s1:follow"/>
</bml>
