"""Chooses where to listen, from this computer's own interfaces, and builds the link. Nothing is contacted."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

from workbench.core.errors import BadInput, quoted, whole_number
from workbench.guests.memory import Address

LOOPBACK = "127.0.0.1"
# Containers, virtual machines and VPNs have interfaces that a phone on the same Wi-Fi cannot reach.
VIRTUAL = (
    *("docker", "br-", "bridge", "veth", "virbr", "lxc", "lxd", "cni", "podman", "vmnet", "vmware", "vbox"),
    *("virtualbox", "tun", "utun", "tap", "wg", "zt", "tailscale", "ppp"),
)
HOME_NETWORKS = [ipaddress.ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def checked_address(host: object, port: object, public_url: object) -> Address:
    return Address(
        host=None if host is None else _checked_host(host),
        port=None if port is None else whole_number("port", port, 0, 65_535) or None,
        public_url=None if public_url is None else _checked_url(public_url),
    )


def _checked_host(host: object) -> str:
    try:
        return LOOPBACK if host == "localhost" else str(ipaddress.ip_address(str(host)))
    except ValueError:
        raise BadInput(
            f"host is {quoted(host)}, but must be an address of this computer, such as {LOOPBACK}."
        ) from None


def _checked_url(url: object) -> str:
    try:
        parts = urlsplit(text := str(url).strip())
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and len(text) <= 300
    except ValueError:
        is_sound = False
    if not is_sound or any(each in text for each in "?# "):
        raise BadInput(f"The public address is {quoted(url)}, but must be like https://example.org/table.")
    return text.rstrip("/")


def network_address() -> str:
    """Return this computer's address on the local network, or loopback if it is on none.

    A public address is never picked, since that would open the table to the internet unasked.
    """
    states, found = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        if name in states and not states[name].isup:
            continue
        for address in (ipaddress.ip_address(each.address) for each in addresses if each.family == socket.AF_INET):
            is_virtual = name.lower().startswith(VIRTUAL)
            found += [(is_virtual, at, str(address)) for at, each in enumerate(HOME_NETWORKS) if address in each]
    return min(found)[-1] if found else LOOPBACK


def listening_host(address: Address) -> str:
    """Return the one address to listen on. A tunnel or proxy is taken to run on this computer."""
    return address.host or (LOOPBACK if address.public_url else network_address())


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback


def base_url(address: Address, host: str, port: int) -> str:
    """Return the link as far as its secret."""
    if address.public_url:
        return address.public_url
    reached = network_address() if ipaddress.ip_address(host).is_unspecified else host
    return f"http://[{reached}]:{port}" if ":" in reached else f"http://{reached}:{port}"
