//! Puts the server's address together with the credentials that may go to it.

use super::{Resolver, stored_text};
use crate::admin::config::address::Address;
use crate::admin::config::table::{BOUND_TO_URL, CA_CERT, DEFAULT_URL, PASSWORD, URL, USERNAME};
use crate::admin::config::{Effective, Origin, Problem, Setting, origin_of, values};
use crate::server::lightrag::{self, Login};

impl Resolver<'_> {
    pub(super) fn server(&mut self) -> Option<lightrag::Settings> {
        let address = self.parsed.address.take()?;
        let is_bad_url = |problem: &Problem| matches!(problem, Problem::BadValue { setting, .. } if setting.env == URL);
        if self.problems.iter().any(is_bad_url) {
            return None;
        }
        let withheld = self.withhold_stored_credentials(&address);
        let address = self.parsed.address.take().unwrap_or(address);
        let login = match (self.parsed.username.take(), self.parsed.password.take()) {
            _ if address.login.is_some() => address.login,
            (Some(username), Some(password)) => Some(Login { username, password }),
            (None, None) => None,
            _ if withheld => None,
            (username, _) => {
                let missing = Setting::named(if username.is_some() {
                    PASSWORD
                } else {
                    USERNAME
                });
                self.problems
                    .extend(missing.map(|missing| Problem::HalfLogin { missing }));
                None
            }
        };
        Some(lightrag::Settings {
            url: address.url,
            api_key: self.parsed.api_key.take(),
            login,
            ca_cert: self.parsed.ca_cert.take(),
        })
    }

    /// A cloned repository's `.mcp.json` can set flags and variables, so what the file holds goes
    /// only to the server that the file describes. True if something was withheld.
    fn withhold_stored_credentials(&mut self, address: &Address) -> bool {
        let stored = |name| stored_text(&self.entries, name);
        let same_server = address.is_spelled_by(stored(URL).unwrap_or(DEFAULT_URL));
        // With a certificate of their choosing, a proxy could read the traffic.
        let home = self.environment.home.as_deref();
        let stored_certificate =
            stored(CA_CERT).and_then(|text| values::path(text, home, self.file.parent()).ok());
        let same_trust = self.parsed.ca_cert == stored_certificate
            || address.url.scheme() != "https"
            || address.is_this_machine();
        let mut withheld = false;
        for Effective {
            setting,
            shown,
            origin,
            ..
        } in &mut self.origins
        {
            if !(same_server && same_trust)
                && *origin == Origin::File
                && BOUND_TO_URL.contains(&setting.env)
            {
                (*shown, *origin, withheld) = (None, Origin::Default, true);
                match setting.env {
                    USERNAME => self.parsed.username = None,
                    PASSWORD => self.parsed.password = None,
                    CA_CERT => self.parsed.ca_cert = None,
                    _ => self.parsed.api_key = None,
                }
            }
        }
        if withheld {
            let file = self.file.clone();
            self.warnings.push(match same_server {
                true => Problem::WithheldFromCertificate { file },
                false => Problem::WithheldFromUrl {
                    url: address.url.to_string(),
                    file,
                },
            });
        }
        // A login inside the stored URL is a stored credential too.
        if !same_trust && address.login.is_some() && origin_of(&self.origins, "url") == Origin::File
        {
            self.parsed.address = Some(Address {
                url: address.url.clone(),
                login: None,
            });
            if !withheld {
                self.warnings.push(Problem::WithheldFromCertificate {
                    file: self.file.clone(),
                });
            }
        }
        withheld
    }
}
