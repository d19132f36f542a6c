<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Smooth strokes. With any shape but POINT, the palm's centre follows the path. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>The vase curves <sync id="vase"/>like this, from its rim to its foot.</text>
  </speech>
  <gesture id="g1" lexeme="TRACE" mode="BOTH_HANDS" strokeStart="s1:vase">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" object="vase" together="true">
        <hand side="RIGHT" shape="CUP" palm="IN">
          <stroke smooth="true" points="-13,4,36 -7,-4,36 -17,-15,35 -17,-24,34 -9,-33,33"/>
        </hand>
        <hand side="LEFT" shape="CUP" palm="IN">
          <stroke smooth="true" points="13,4,36 7,-4,36 17,-15,35 17,-24,34 9,-33,33"/>
        </hand>
      </form>
    </description>
  </gesture>
</bml>
