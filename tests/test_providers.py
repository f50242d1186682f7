"""FOLLOWSPOT_PROVIDERS, on a machine that has no accelerator."""

import onnxruntime
import pytest

import tracker
from tests.clips import BOTTLE
from tracker.errors import OptionError
from tracker.files import MODELS
from tracker.network.session import new_session, providers

MODEL, CPU, CUDA = MODELS / "network-embed.onnx", "CPUExecutionProvider", "CUDAExecutionProvider"


@pytest.fixture
def cuda_is_listed(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [
        ("", [CPU]),
        ("cpu", [CPU]),
        ("cuda", [CUDA, CPU]),
        (f"{CUDA}, CPU", [CUDA, CPU]),
        ("cpu,CUDA", [CPU, CUDA]),
    ],
)
def test_providers_are_used_only_if_they_are_asked_for(asked, chosen, monkeypatch, cuda_is_listed):
    monkeypatch.setenv("FOLLOWSPOT_PROVIDERS", asked)
    assert providers() == chosen


def test_one_that_is_not_installed_is_refused(monkeypatch):
    monkeypatch.setenv("FOLLOWSPOT_PROVIDERS", "cpu,abacus")
    with pytest.raises(OptionError, match=r"names abacus, but .* has only: .*cpu"):
        new_session(MODEL)
    with pytest.raises(OptionError, match="names abacus"):
        tracker.detect(BOTTLE, detector=MODEL)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_one_that_cannot_start_is_refused(monkeypatch, cuda_is_listed):
    monkeypatch.setenv("FOLLOWSPOT_PROVIDERS", "cuda")
    with pytest.raises(OptionError, match="cannot start"):
        new_session(MODEL)
