<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="../schemas/xsd/bml.xsd"?>
<!-- Two blocks in one file, as a saved stream has them. APPEND waits for all that came before. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b1">
  <speech id="s1">
    <text>We could <sync id="walk"/>walk there, or we could take the train.</text>
  </speech>
  <gesture id="g1" lexeme="WEIGH" strokeStart="s1:walk" strokeEnd="s1:end-0.4"/>
</bml>
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b2" composition="APPEND">
  <speech id="s1">
    <text><sync id="good"/>Good choice!</text>
  </speech>
  <gesture id="g1" lexeme="THUMBS_UP" strokeStart="s1:good"/>
  <head id="h1" lexeme="NOD" stroke="s1:good+0.15"/>
</bml>
