//! `ui`: serves the owner's page on this machine, and opens it.

use std::net::Ipv4Addr;

use clap::{ArgMatches, value_parser};

use super::context::print_aside;
use super::flags::{switch, valued};
use super::{Checks, Command, Context, Exit};
use crate::front::web::Site;
use crate::i18n::{Texts, tr};
use crate::render::{Reply, json};

pub static COMMAND: Command = Command {
    name: "ui",
    about: "cli-ui",
    examples: &["ui", "ui --port 9630 --no-open", "ui --read-only --lang ru"],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| Box::pin(serve(context, matches)),
};

pub fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let port = valued("port", "PORT").value_parser(value_parser!(u16));
    command
        .arg(port.help(tr!(texts, "cli-ui-port")))
        .arg(switch("no-open").help(tr!(texts, "cli-ui-no-open")))
}

pub async fn serve(context: &Context, matches: &ArgMatches) -> Exit {
    let texts = context.texts();
    let port = matches.get_one("port").copied().unwrap_or(0);
    let address = (Ipv4Addr::LOCALHOST, port).into();
    let cannot_listen = |error| super::serve::cannot_listen(context, address, &error);
    let site = match Site::bind(context.config.clone(), port).await {
        Ok(site) => site,
        Err(error) => return cannot_listen(error),
    };
    let url = site.url();
    let reply = Reply::new(url.clone(), json::Serving { url });
    if context.done(&reply) != Exit::Done {
        return Exit::Failed;
    }
    print_aside(&tr!(texts, "cli-ui-serving"));
    if !matches.get_flag("no-open") && open::that_detached(site.ticket()).is_err() {
        print_aside(&tr!(texts, "cli-ui-no-browser"));
    }
    site.serve()
        .await
        .map_or_else(cannot_listen, |()| Exit::Done)
}
