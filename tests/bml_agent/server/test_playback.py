import pytest

from bml_agent.server import playback
from bml_agent.server.playback import Playback, Source


def test_only_the_latest_clips_are_kept_and_the_clock_finds_the_one_that_plays(live_realizer, bml, monkeypatch):
    monkeypatch.setattr(playback, "KEPT_SECONDS", 5)
    now = [100.0]
    clips = Playback(live_realizer, clock=lambda: now[0])
    for _ in range(6):
        clips.perform(bml('<wait id="w" duration="2"/>'), Source(block=None), more=False)
    length = (clips.busy_until - 100) / 6
    now[0] += 4.5 * length
    assert clips.stop(1, 0.0).clip == 5
    assert clips.rest(Source(block=None))["cut"] == {"clip": 5, "at": pytest.approx(length / 2)}
