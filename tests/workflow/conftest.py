import pytest

from tests.workflow.project import Project


@pytest.fixture(scope="session")
def built(tmp_path_factory, tiny_encoder):
    """A finished run. Tests change only copies of it."""
    project = Project.create(tmp_path_factory.mktemp("built"), tiny_encoder)
    project.run(cores=1)
    return project


@pytest.fixture
def project(built, tmp_path):
    return built.copy(tmp_path)
