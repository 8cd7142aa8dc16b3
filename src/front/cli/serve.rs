//! `serve`: the MCP server, on the standard streams or over HTTP.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use clap::ArgMatches;

use super::flags::{valued, word};
use super::{Checks, Command, Context, Exit};
use crate::front::http::{Tokens, is_public};
use crate::front::mcp::{stdio, streamable};
use crate::i18n::{Texts, tr};
use crate::render;
use crate::tools::Gateway;

const USUAL_PORT: u16 = 9620;

pub static COMMAND: Command = Command {
    name: "serve",
    about: "cli-serve",
    examples: &[
        "serve",
        "serve --http 9620",
        "serve --http 0.0.0.0:9620 --read-only",
    ],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| Box::pin(run(context, matches)),
};

/// Bad settings do not stop it, because clients hide a server that exits: each tool says them.
pub async fn over_stdio(context: &Context) -> Exit {
    let texts = context.texts();
    for problem in context
        .config
        .problems
        .iter()
        .chain(&context.config.warnings)
    {
        tracing::warn!("{}", render::settings::problem(texts, problem));
    }
    match stdio::serve(context.gateway.clone()).await {
        Ok(()) => Exit::Done,
        Err(error) => context.fail(&tr!(texts, "cli-cannot-start", cause = error.to_string())),
    }
}

/// `matches` are the program's, not the command's.
pub fn is_over_http(matches: &ArgMatches) -> bool {
    (matches.subcommand())
        .is_some_and(|(name, own)| name == COMMAND.name && own.contains_id("http"))
}

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let port = USUAL_PORT.to_string();
    let http = valued("http", "ADDR")
        .num_args(0..=1)
        .default_missing_value(&port);
    command.arg(http.help(tr!(texts, "cli-serve-http", port)))
}

async fn run(context: &Context, matches: &ArgMatches) -> Exit {
    match word(matches, "http") {
        Some(address) => over_http(context, address).await,
        None => over_stdio(context).await,
    }
}

async fn over_http(context: &Context, given: &str) -> Exit {
    // The token may be among the settings that could not be read.
    if let Err(exit) = context.check_settings() {
        return exit;
    }
    let texts = context.texts();
    let Some(socket) = parse_address(given) else {
        return context.misuse(&tr!(
            texts,
            "cli-serve-bad-address",
            value = render::inline(given, 80)
        ));
    };
    let mut config = context.config.clone();
    // The folder that a shared server runs in says nothing about its clients' work.
    config.memory.access.workplace = config.memory.access.workplace.at(None);
    let tokens = Tokens::in_data_dir(&config.memory.data_dir);
    if is_public(socket) && config.http.token.is_none() && !tokens.are_in_use() {
        return context.misuse(&tr!(
            texts,
            "cli-serve-needs-token",
            address = socket.to_string()
        ));
    }
    match streamable::serve(Gateway::new(&config), config.http, socket).await {
        Ok(()) => Exit::Done,
        Err(error) => cannot_listen(context, socket, &error),
    }
}

pub fn cannot_listen(context: &Context, address: SocketAddr, error: &io::Error) -> Exit {
    let (address, cause) = (address.to_string(), error.to_string());
    context.fail(&tr!(
        context.texts(),
        "cli-serve-cannot-listen",
        address,
        cause
    ))
}

/// A port, a host, or both. Without a host it is loopback.
fn parse_address(text: &str) -> Option<SocketAddr> {
    let text = text.trim();
    let text = text
        .strip_prefix("http://")
        .unwrap_or(text)
        .trim_end_matches('/');
    let text = text.strip_suffix("/mcp").unwrap_or(text);
    if let Ok(address) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Some((address, USUAL_PORT).into());
    }
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) => (host, port.parse().ok()?),
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", text.parse().ok()?),
        None => (text, USUAL_PORT),
    };
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") {
        return Some((Ipv4Addr::LOCALHOST, port).into());
    }
    (host.trim_matches(['[', ']']), port)
        .to_socket_addrs()
        .ok()?
        .next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_loopback_unless_it_says_otherwise() {
        for (text, address) in [
            ("8080", "127.0.0.1:8080"),
            (":8080", "127.0.0.1:8080"),
            ("localhost", "127.0.0.1:9620"),
            ("http://localhost:8080/mcp", "127.0.0.1:8080"),
            ("0.0.0.0", "0.0.0.0:9620"),
            ("::1", "[::1]:9620"),
            ("[::]:8080", "[::]:8080"),
        ] {
            assert_eq!(parse_address(text).unwrap().to_string(), address);
        }
        for text in ["", "70000", "localhost:http"] {
            assert_eq!(parse_address(text), None, "{text}");
        }
    }
}
