"""Empty projects to import into."""

import pytest

from support.projects import write_settings


@pytest.fixture
def project(tmp_path):
    return write_settings(tmp_path / "project", ["none", "rock", "paper"], 8, 8)


@pytest.fixture
def tool(janken, project):
    return janken.within(project)


@pytest.fixture
def large_project(tmp_path):
    return write_settings(tmp_path / "large", ["none", "rock"], 54, 42)
