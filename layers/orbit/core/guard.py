"""Which network addresses a URL from a user or a page may lead to."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_LOCAL_ENDINGS = (".localhost", ".local", ".test", ".internal", ".lan", ".home.arpa")
_NAT64 = IPv6Network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """False for loopback, private, link-local, CGNAT and reserved ranges, in any IPv6 form too."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        inner = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = inner
    return ip.is_global and not ip.is_multicast


def sounds_public(host: str) -> bool:
    """Whether a host is meant for the world, by its name alone. This guards nothing."""
    try:
        return is_public(host.strip("[]"))
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_ENDINGS)
