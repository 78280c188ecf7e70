"""Decides which addresses may be connected to. A connection goes only to one that passed here."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

from search.fetching.errors import Failure, FetchError

Address = IPv4Address | IPv6Address

WEB_PORTS = frozenset({80, 443, 8080, 8443})
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some Python releases call these global: protocol assignments, 6to4, and Azure's host service.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "168.63.129.16/32"))
)


def site_addresses(host: str, port: int) -> list[Address]:
    """Returns where a host named by the web or by a user may be reached."""
    addresses = _resolve(host, port)
    listed = [address for address in addresses if _is_listed(address)]
    if listed:
        return listed
    public = [address for address in addresses if is_public(address)]
    if not public:
        raise FetchError(
            Failure.REFUSED_ADDRESS,
            "The address is not public, and MOPSI_ALLOW_NETWORKS does not list it.",
        )
    if settings.MOPSI_OFFLINE:
        raise _offline()
    if port not in WEB_PORTS:
        raise FetchError(Failure.REFUSED_ADDRESS, f"Port {port} is not a web port.")
    return public


def service_addresses(host: str, port: int) -> list[Address]:
    """Returns where a service that the operator configured may be reached."""
    addresses = _resolve(host, port)
    if settings.MOPSI_OFFLINE:
        addresses = [address for address in addresses if address.is_loopback or _is_listed(address)]
        if not addresses:
            raise _offline()
    return addresses


def is_public(address: Address) -> bool:
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not special


def _is_listed(address: Address) -> bool:
    return any(address in network for network in settings.MOPSI_ALLOW_NETWORKS)


def _resolve(host: str, port: int) -> list[Address]:
    if host.lower() == "localhost":
        return [ip_address("127.0.0.1"), ip_address("::1")]
    try:
        return [_parse(host.strip("[]"))]
    except ValueError:
        if settings.MOPSI_OFFLINE:
            raise _offline() from None
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise FetchError(Failure.OTHER, "The site's name could not be looked up.") from None
    return list(dict.fromkeys(_parse(str(entry[4][0])) for entry in found))


def _parse(text: str) -> Address:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address


def _offline() -> FetchError:
    return FetchError(Failure.OFFLINE, "Mopsi is offline (MOPSI_OFFLINE).")
