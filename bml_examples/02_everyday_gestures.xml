<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Gestures from the built-in lexicon. The hands go from one to the next without resting. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text><sync id="hello"/>Hello there, and good morning! <sync id="me"/>I am your guide today.
      What would <sync id="you"/>you like to see first? Honestly, <sync id="know"/>I have no idea.</text>
  </speech>
  <gesture id="g1" lexeme="WAVE" strokeStart="s1:hello"/>
  <gesture id="g2" lexeme="ME" mode="LEFT_HAND" strokeStart="s1:me"/>
  <gesture id="g3" lexeme="YOU" strokeStart="s1:you"/>
  <gesture id="g4" lexeme="SHRUG" strokeStart="s1:know" end="s1:end+0.8"/>
</bml>
