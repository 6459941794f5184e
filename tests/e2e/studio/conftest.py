import pytest

from support.studio import open_browser


@pytest.fixture(scope="module")
def browser():
    with open_browser() as launched:
        yield launched
