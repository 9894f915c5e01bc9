import pytest

from spkgdiag.diagnosis.folder import save_model
from tests.diagnosis.clinic import ABOUT, build, patients


@pytest.fixture(scope="session")
def records():
    return patients()


@pytest.fixture(scope="session")
def model(records):
    return build(records)


@pytest.fixture(scope="session")
def folder(model, tmp_path_factory):
    save_model(folder := tmp_path_factory.mktemp("model"), model, ABOUT)
    return folder
