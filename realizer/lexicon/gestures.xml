<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="lexicon">
  <!-- A circle, for an outline that has no form of its own. -->
  <gesture id="trace" lexeme="TRACE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="POINT">
          <stroke smooth="true" points="-8,4,44 -20,-8,44 -8,-20,44 4,-8,44 -8,4,44"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Something long and thin: the hands draw apart. -->
  <gesture id="extent" lexeme="EXTENT">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="RING" palm="0.8,-0.3,0.5" fingers="UP FORWARD">
          <stroke points="-11,-14,34 -38,-14,32"/>
        </hand>
        <hand side="LEFT" shape="RING" palm="-0.8,-0.3,0.5" fingers="UP FORWARD">
          <stroke points="11,-14,34 38,-14,32"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- About this big. -->
  <gesture id="size" lexeme="SIZE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="FLAT" palm="0.9,0,0.4" fingers="-0.3,0.5,0.8">
          <stroke points="-21,-17,34"/>
        </hand>
        <hand side="LEFT" shape="FLAT" palm="-0.9,0,0.4" fingers="0.3,0.5,0.8">
          <stroke points="21,-17,34"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Things in a row. -->
  <gesture id="arrangement" lexeme="ARRANGEMENT">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0,-0.8,0.6">
          <stroke points="4,-16,36 -36,-16,34"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- The realizer varies this with the voice. -->
  <gesture id="beat" lexeme="BEAT">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="RELAXED" palm="IN UP">
          <stroke points="-21,-16,30 -24,-28,34"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Hello or goodbye. -->
  <gesture id="wave" lexeme="WAVE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="OPEN" palm="FORWARD">
          <stroke points="-30,12,24 -42,10,23 -28,13,24 -42,10,23 -30,12,24"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Who knows? -->
  <gesture id="shrug" lexeme="SHRUG">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="OPEN" palm="0,0.85,0.5" shoulder="5">
          <stroke points="-35,-24,25"/>
        </hand>
        <hand side="LEFT" shape="OPEN" palm="0,0.85,0.5" shoulder="5">
          <stroke points="35,-24,25"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Here you are. -->
  <gesture id="offer" lexeme="OFFER">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0.1,0.85,0.5">
          <stroke points="-16,-23,29 -23,-26,41"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- A hand on the chest. -->
  <gesture id="me" lexeme="ME">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="BACK">
          <stroke points="-4,-14,21"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- An open hand towards the listener. -->
  <gesture id="you" lexeme="YOU">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0.6,0.55,0.6" fingers="-0.45,-0.3,0.85">
          <stroke points="-17,-16,34 -21,-18,45"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- A circle that takes in speaker and listener. -->
  <gesture id="we" lexeme="WE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="RELAXED" palm="0.45,0.7,0.55">
          <stroke smooth="true" points="-12,-25,28 -27,-23,33 -21,-23,43 -7,-24,38 -12,-25,28"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- One, two, three. -->
  <gesture id="count" lexeme="COUNT">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" palm="FORWARD" fingers="UP">
          <stroke shape="POINT" points="-23,14,33"/>
          <stroke shape="TWO" points="-26,1,32"/>
          <stroke shape="THREE" points="-28,1,33"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- A raised palm. -->
  <gesture id="stop" lexeme="STOP">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="FORWARD" fingers="UP">
          <stroke points="-21,-1,33 -21,1,42"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- No: the hands sweep apart, palms down. -->
  <gesture id="negate" lexeme="NEGATE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="FLAT" palm="0,-0.85,0.5">
          <stroke points="-9,-22,35 -36,-25,30"/>
        </hand>
        <hand side="LEFT" shape="FLAT" palm="0,-0.85,0.5">
          <stroke points="9,-22,35 36,-25,30"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Well done. -->
  <gesture id="thumbs_up" lexeme="THUMBS_UP">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="THUMB" palm="0.9,0,-0.45" fingers="0.45,0.1,0.9">
          <stroke points="-20,-13,36"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Just right. -->
  <gesture id="ok" lexeme="OK">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="RING" palm="FORWARD IN" fingers="UP FORWARD">
          <stroke points="-25,0,31"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Come here. -->
  <gesture id="beckon" lexeme="BECKON">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="CUP" palm="UP BACK">
          <stroke points="-18,-14,43 -16,-5,29 -18,-14,41 -16,-5,29"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Open arms. -->
  <gesture id="welcome" lexeme="WELCOME">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="OPEN" palm="UP FORWARD">
          <stroke smooth="true" points="-17,-24,33 -32,-21,36 -46,-21,29"/>
        </hand>
        <hand side="LEFT" shape="OPEN" palm="UP FORWARD">
          <stroke smooth="true" points="17,-24,33 32,-21,36 46,-21,29"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Applause. -->
  <gesture id="clap" lexeme="CLAP">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="FLAT" palm="IN" fingers="0,0.6,0.8">
          <stroke points="-11,-14,36 -2.5,-14,36 -10,-14,36 -2.5,-14,36 -10,-14,36 -2.5,-14,36"/>
        </hand>
        <hand side="LEFT" shape="FLAT" palm="IN" fingers="0,0.6,0.8">
          <stroke points="11,-14,36 2.5,-14,36 10,-14,36 2.5,-14,36 10,-14,36 2.5,-14,36"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- A finger at the chin. -->
  <gesture id="think" lexeme="THINK">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="POINT" palm="BACK IN" fingers="0.3,0.95,0">
          <stroke points="-4.5,12,16.5"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- A raised finger. -->
  <gesture id="attention" lexeme="ATTENTION">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="POINT" palm="IN FORWARD" fingers="UP">
          <stroke points="-24,14,31"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Exactly this. -->
  <gesture id="precise" lexeme="PRECISE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="RING" palm="0.9,0,0.4" fingers="UP FORWARD">
          <stroke points="-24,-4,31 -24,-11,35"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Slow down: the palms press downwards. -->
  <gesture id="calm" lexeme="CALM">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="OPEN" palm="0,-0.8,0.6">
          <stroke points="-23,-13,35 -24,-23,35 -23,-15,35 -24,-25,35"/>
        </hand>
        <hand side="LEFT" shape="OPEN" palm="0,-0.8,0.6">
          <stroke points="23,-13,35 24,-23,35 23,-15,35 24,-25,35"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- More, or higher. -->
  <gesture id="rise" lexeme="RISE">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0,0.9,0.4" fingers="OUT FORWARD">
          <stroke points="-28,-30,32 -30,-6,37"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Less, or lower. -->
  <gesture id="fall" lexeme="FALL">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0,-0.92,0.39" fingers="-0.4,0.35,0.85">
          <stroke points="-25,-1,38 -25,-26,35"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- On the one hand, on the other. -->
  <gesture id="weigh" lexeme="WEIGH">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="RELAXED" palm="0,0.9,0.4" fingers="-0.55,-0.3,0.8">
          <stroke points="-29,-15,32 -29,-27,32 -29,-16,32"/>
        </hand>
        <hand side="LEFT" shape="RELAXED" palm="0,0.9,0.4" fingers="0.55,-0.3,0.8">
          <stroke points="29,-27,32 29,-15,32 29,-26,32"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Never mind. -->
  <gesture id="dismiss" lexeme="DISMISS">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="RELAXED" palm="0,-0.85,0.5">
          <stroke smooth="true" points="-12,-18,31 -26,-12,36 -42,-18,29"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- An open hand to the side: look at this. -->
  <gesture id="present" lexeme="PRESENT">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="UP FORWARD" fingers="OUT FORWARD">
          <stroke points="-13,-20,32 -27,-17,39"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- All of it: the hands go round the whole. -->
  <gesture id="all" lexeme="ALL">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="OPEN" palm="IN FORWARD">
          <stroke smooth="true" points="-10,-7,35 -36,-15,33 -22,-30,33"/>
        </hand>
        <hand side="LEFT" shape="OPEN" palm="IN FORWARD">
          <stroke smooth="true" points="10,-7,35 36,-15,33 22,-30,33"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Where something goes; by default, upwards. -->
  <gesture id="path" lexeme="PATH">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0.9,0,0.45" fingers="UP FORWARD">
          <stroke smooth="true" points="-17,-30,35 -23,-10,39 -28,12,37"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Something that narrows. -->
  <gesture id="taper" lexeme="TAPER">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="FLAT" palm="0.85,-0.45,0.25">
          <stroke points="-25,-35,33 -7,-14,35"/>
        </hand>
        <hand side="LEFT" shape="FLAT" palm="-0.85,-0.45,0.25">
          <stroke points="25,-35,33 7,-14,35"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- Smaller and smaller. -->
  <gesture id="series" lexeme="SERIES">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1">
        <hand side="RIGHT" shape="FLAT" palm="0,-0.85,0.5">
          <stroke points="2,-5,37"/>
          <stroke points="-17,-15,37"/>
          <stroke points="-35,-25,35"/>
        </hand>
      </form>
    </description>
  </gesture>
  <!-- One thing on another. -->
  <gesture id="relation" lexeme="RELATION">
    <description priority="1" type="application/x-gesture-form+xml">
      <form xmlns="urn:imaggen-bml:form:1" together="true">
        <hand side="RIGHT" shape="CUP" palm="DOWN" fingers="FORWARD IN">
          <stroke points="-16,0,35 -2,-17,35"/>
        </hand>
        <hand side="LEFT" shape="FLAT" palm="DOWN" fingers="FORWARD IN">
          <stroke points="3,-26,34"/>
        </hand>
      </form>
    </description>
  </gesture>
</bml>
