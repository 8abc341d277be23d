import pytest
from starlette.requests import Request

from web.proxy import client_network


@pytest.mark.parametrize(
    ("peer", "forwarded", "network"),
    [
        ("11.0.0.1", "", "11.0.0.1"),
        ("11.0.0.1", "11.0.0.2", "11.0.0.1"),
        ("172.17.0.1", "11.0.0.2", "11.0.0.2"),
        ("172.17.0.1", "11.0.0.3, 11.0.0.2, 10.0.0.1", "11.0.0.2"),
        ("::ffff:172.17.0.1", "11.0.0.2", "11.0.0.2"),
        ("172.17.0.1", "11.0.0.3, 11.0.0.2:4711", "11.0.0.2"),
        ("172.17.0.1", "192.168.1.9, 192.168.1.5", "192.168.1.5"),
        ("172.17.0.1", "unknown", "172.17.0.1"),
        ("10.0.0.1", "2a00:1:2:3:4:5:6:7", "2a00:1:2:3::/64"),
        ("10.0.0.1", "[2a00:1:2:3::7]:4711", "2a00:1:2:3::/64"),
    ],
)
def test_the_client_is_the_address_that_a_proxy_saw(peer, forwarded, network):
    scope = {"type": "http", "client": (peer, 1), "headers": [(b"x-forwarded-for", forwarded.encode())]}
    assert client_network(Request(scope)) == network
