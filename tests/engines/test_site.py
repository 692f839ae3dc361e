import asyncio

import httpx
import pytest

from bots.engines.webdiplomacy.site import GarbledError, Site


def asked_for(path):
    """The address at which a site that names this file is asked for it."""
    site = Site("http://site.test/", "key")
    echo = httpx.MockTransport(lambda request: httpx.Response(200, json=str(request.url)))
    site._client = httpx.AsyncClient(base_url=site.url, transport=echo)
    return asyncio.run(site.file(path, "1"))


@pytest.mark.parametrize("path", ["http://other.test/a.json", "/http://other.test/a.json"])
def test_a_file_is_only_ever_asked_of_the_site_itself(path):
    assert asked_for(path).startswith("http://site.test/")


def test_an_impossible_file_name_is_a_garbled_reply():
    with pytest.raises(GarbledError):
        asked_for("a\n.json")
