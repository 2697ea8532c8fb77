import signal

import pytest

from harness.isolation import summarize_skips
from harness.lab import Lab


def pytest_configure():
    """A shell starts a background job with SIGINT ignored, which our jobs would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


def pytest_terminal_summary(terminalreporter):
    summarize_skips(terminalreporter)
