"""Step 3, choose: which ideas get a gesture, when it is made, and the BML that says so."""
