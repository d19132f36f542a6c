<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- An outline drawn with one finger. Straight strokes keep their corners. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>The badge looks <sync id="badge"/>like this, with five sharp points.</text>
  </speech>
  <gesture id="g1" lexeme="TRACE" mode="RIGHT_HAND" strokeStart="s1:badge">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" object="badge">
        <hand side="RIGHT" shape="POINT">
          <stroke points="-10,7,46 -21,-27,46 8,-6,46 -28,-6,46 1,-27,46 -10,7,46"/>
        </hand>
      </form>
    </description>
  </gesture>
</bml>
