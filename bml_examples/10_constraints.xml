<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Speech that waits for a gesture, and a gesture that the block cannot do without. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>The path winds <sync id="path"/>like this,</text>
  </speech>
  <required>
    <gesture id="g1" lexeme="TRACE" mode="LEFT_HAND" strokeStart="s1:path">
      <description priority="1" type="application/x-gesture-form+xml">
        <form xmlns="urn:imaggen-bml:form:1" object="path">
          <hand side="LEFT" shape="POINT">
            <stroke smooth="true" points="10,-30,45 30,-22,44 12,-12,46 28,-3,45 18,7,46"/>
          </hand>
        </form>
      </description>
    </gesture>
  </required>
  <wait id="w1" start="g1:strokeEnd" duration="0.2"/>
  <speech id="s2">
    <text>and then it <sync id="stops"/>stops.</text>
  </speech>
  <gesture id="g2" lexeme="STOP" mode="RIGHT_HAND"/>
  <constraint>
    <after ref="w1:end"><sync ref="s2:start"/></after>
    <synchronize><sync ref="g2:stroke"/><sync ref="s2:stops+0.1"/></synchronize>
  </constraint>
</bml>
