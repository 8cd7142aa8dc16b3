//! Which addresses mean this machine.

use std::net::Ipv4Addr;

use url::{Host, Url};

/// The same for every spelling of one host. 127.0.0.2 may be another server, and stays as it is.
pub fn canonical(url: &Url) -> &str {
    match url.host() {
        Some(Host::Ipv4(ip)) if ip == Ipv4Addr::LOCALHOST || ip.is_unspecified() => "localhost",
        Some(Host::Ipv6(ip)) if ip.is_loopback() || ip.is_unspecified() => "localhost",
        _ => url.host_str().unwrap_or_default().trim_end_matches('.'),
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) if ip.is_loopback() => true,
        Some(Host::Ipv6(ip)) if ip.to_canonical().is_loopback() => true,
        _ => canonical(url).rsplit('.').next() == Some("localhost"),
    }
}
