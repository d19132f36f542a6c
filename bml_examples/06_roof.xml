<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Both hands together, with every phase pinned. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>The roof is shaped <sync id="roof"/>like this.</text>
  </speech>
  <gesture id="g1" lexeme="TRACE" mode="BOTH_HANDS" start="s1:roof-0.9" ready="s1:roof" strokeStart="s1:roof"
           stroke="s1:roof+0.8" strokeEnd="s1:roof+1.65" relax="s1:roof+1.8" end="s1:roof+2.6">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" object="roof" together="true">
        <hand side="RIGHT" shape="POINT"><stroke points="-2,4,46 -26,-18,44 -2,-18,46"/></hand>
        <hand side="LEFT" shape="POINT"><stroke points="2,4,46 26,-18,44 2,-18,46"/></hand>
      </form>
    </description>
  </gesture>
  <gaze id="z1" target="HANDS" ready="s1:roof" relax="s1:roof+1.2"/>
</bml>
