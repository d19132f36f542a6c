"""What a text says about things: phrases, the properties that they state or withhold, and their novelty."""
