import pytest

import spkgdiag
from spkgdiag.diagnosis.folder import save_model
from tests.diagnosis.clinic import ABOUT, build, patients
from tests.diagnosis.ward import ward_model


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


@pytest.fixture(scope="session")
def ward_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ward")
    save_model(folder / "model", ward_model(folder), ABOUT)
    return folder / "model"


@pytest.fixture(scope="session")
def ward(ward_folder):
    return spkgdiag.load(ward_folder)
