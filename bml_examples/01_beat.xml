<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- One beat. Move the mark to move the gesture. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>That is <sync id="word"/>exactly right.</text>
  </speech>
  <!-- Only the stroke's start is given, so the beat lands on the word's stressed syllable. -->
  <gesture id="g1" lexeme="BEAT" strokeStart="s1:word-0.1"/>
</bml>
