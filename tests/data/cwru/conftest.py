import pytest


@pytest.fixture(autouse=True)
def no_real_host(monkeypatch):
    monkeypatch.setenv("JAXBEARING_CWRU_URL", "http://127.0.0.1:0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
