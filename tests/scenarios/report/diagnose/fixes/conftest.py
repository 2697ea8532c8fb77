import pytest

from harness.projects import Indexes


@pytest.fixture
def indexes(lab):
    served = Indexes(lab)
    yield served
    served.close()
