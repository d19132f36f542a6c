<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Several strokes, each on its own word. The finger lifts between them. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>It has a <sync id="trunk"/>short, straight trunk, and on top a <sync id="crown"/>big round crown.</text>
  </speech>
  <gesture id="g1" lexeme="TRACE" mode="RIGHT_HAND" strokeStart="s1:trunk">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" object="tree">
        <hand side="RIGHT" shape="POINT">
          <stroke points="-18,-34,45 -18,-15,45"/>
          <stroke start="s1:crown" smooth="true" points="-18,-15,45 -33,-2,45 -18,11,45 -3,-2,45 -18,-15,45"/>
        </hand>
      </form>
    </description>
  </gesture>
</bml>
