import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest
import requests

from smt.server.app import address_of, listen, server_of
from smt.server.service import Service
from smt.system.adapt.course import Course
from smt.system.settings import Settings

KEY = "0123456789abcdef"


class Client(requests.Session):
    """With the `app` of a server that runs in this process, and the means to `stop` it."""

    def __init__(self, address, app=None, stop=None):
        super().__init__()
        self.address, self.app, self.stop, self.trust_env = address, app, stop, False

    def request(self, method, path, **options):
        return super().request(method, self.address + path.removeprefix(self.address), **options)

    def ask(self, path, **values):
        return self.post(path, json={"source": "sv", "target": "en"} | values)

    def upload(self, path, name, data, **values):
        values = {"source": "sv", "target": "en"} | values
        return self.post(path, data=values, files={"file": (name, data)})


@contextmanager
def running(services, key):
    with listen("127.0.0.1", 0, key) as listener:
        server = server_of(services, key)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()

        def stop():
            server.should_exit = True
            thread.join()

        try:
            with Client(address_of(listener), server.config.app, stop) as client:
                yield client
        finally:
            stop()


@pytest.fixture
def model(systems):
    """One that may be taught."""
    return replace(systems["phrase"], course=Course())


@pytest.fixture
def serve(model, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as stack:

        def start(*models, key=None):
            services = [Service(each, Settings(), None) for each in models or [model]]
            return stack.enter_context(running(services, key))

        yield start


@pytest.fixture
def client(serve):
    return serve()
