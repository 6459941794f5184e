"""Fixtures for every end-to-end test."""

import pytest

from tool import RELEASE, SANITIZED, SHARED, Janken


@pytest.fixture(scope="session")
def janken():
    """The tool under ASan and UBSan."""
    return Janken(SANITIZED)


@pytest.fixture(scope="session")
def janken_fast():
    """The tool as users run it, for work that is too slow under the sanitizers."""
    return Janken(RELEASE)


@pytest.fixture(scope="session")
def shared():
    """Outside recordings and models, which the repository may not hold."""
    if not (SHARED / "data").is_dir():
        pytest.skip("../shared is absent")
    return SHARED
