<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- A form of one's own. Points are centimetres: x to the agent's left, y up, z forward. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>The fish I caught was <sync id="big"/>this big.</text>
  </speech>
  <!-- One point is a hold. The palms are 64 cm apart. -->
  <gesture id="g1" lexeme="SIZE" mode="BOTH_HANDS" strokeStart="s1:big" relax="s1:end+0.3">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="IN" fingers="FORWARD"><stroke points="-32,-18,33"/></hand>
        <hand side="LEFT" shape="FLAT" palm="IN" fingers="FORWARD"><stroke points="32,-18,33"/></hand>
      </form>
    </description>
  </gesture>
</bml>
