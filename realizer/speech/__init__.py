"""Speech: text or a recording to sound, with the time of every word."""
