import numpy as np
import onnx
import pytest

from bml_support.privacy import import_onnxruntime
from realizer.speech.piper_model import DEFAULT_VOICE, find_voice
from realizer.speech.piper_network import SplitSession


@pytest.mark.model
def test_the_pieces_join_to_the_sound_of_the_whole_model(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    path = find_voice(DEFAULT_VOICE)[0]
    whole, network = import_onnxruntime().InferenceSession(path), SplitSession(onnx.load(path))
    for symbols in (3, 90):
        ids = np.random.default_rng(0).integers(14, 38, (1, symbols))
        without_noise = np.array([0, 1, 0], np.float32)
        inputs = {"input": ids, "input_lengths": np.array([symbols]), "scales": without_noise}
        expected = whole.run(None, inputs)[0].ravel()
        assert np.abs(network.run(None, inputs)[0] - expected).max() < 1e-4 * np.abs(expected).max()
    assert len(expected) > 3 * 48 * 256  # Long enough for three pieces.
