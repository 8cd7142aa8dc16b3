//! `token add|list|revoke`: the named tokens of `serve --http`.

use std::io;

use chrono::{SubsecRound, Utc};
use clap::ArgMatches;

use super::context::print_aside;
use super::flags::{choice, operand, word};
use super::{Checks, Command, Context, Exit};
use crate::admin::config::{self, Origin};
use crate::front::http::{Token, Tokens};
use crate::i18n::{Texts, tr};
use crate::memory::{MAX_AUTHOR_CHARS, UserSource};
use crate::render::{self, Reply, json};
use crate::text::calendar::day_of;

pub static COMMAND: Command = Command {
    name: "token",
    about: "token-about",
    examples: &[
        "token add laptop-1 --user \"$(git config user.name)\"",
        "token add ci --scope billing --read-only",
        "token list",
        "token revoke ci",
    ],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| Box::pin(async { run(context, matches) }),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let action = choice("action", ["add", "list", "revoke"]).required(true);
    let name =
        operand("name", "NAME").required_if_eq_any([("action", "add"), ("action", "revoke")]);
    command
        .arg(action.help(tr!(texts, "token-help-action")))
        .arg(name.help(tr!(texts, "token-help-name")))
}

fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let name = word(matches, "name").unwrap_or_default().trim();
    let tokens = Tokens::in_data_dir(&context.config.memory.data_dir);
    // A script's unset variable must not make a token that sees everything.
    let mut flags = config::flags::given(matches);
    if let Some((setting, _)) = flags.find(|(_, value)| value.trim().is_empty()) {
        let flag = setting.flag.unwrap_or_default();
        return context.misuse(&tr!(context.texts(), "token-blank-flag", flag));
    }
    let outcome = match word(matches, "action") {
        Some("add") => add(context, &tokens, name),
        Some("revoke") => revoke(context, &tokens, name),
        _ => list(context, &tokens),
    };
    outcome.unwrap_or_else(|error| {
        context.fail(&tr!(
            context.texts(),
            "token-failed",
            cause = error.to_string()
        ))
    })
}

/// Only flags describe the token. The variables and the config file describe the gateway.
fn add(context: &Context, tokens: &Tokens, name: &str) -> io::Result<Exit> {
    let (texts, config) = (context.texts(), &context.config);
    let is_flag = |key| config.origin(key) == Origin::Flag;
    let access = &config.memory.access;
    let user = match &access.user {
        UserSource::Named(user) if is_flag("user") => user,
        _ => name,
    };
    let is_fit = |name: &str| {
        (1..=MAX_AUTHOR_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control)
    };
    if !is_fit(name) || !is_fit(user) {
        return Ok(context.misuse(&tr!(texts, "token-bad-name", most = MAX_AUTHOR_CHARS)));
    }
    if tokens.list()?.iter().any(|(_, token)| token.name == name) {
        return Ok(context.fail(&tr!(texts, "token-exists", name)));
    }
    let token = Token {
        name: name.to_owned(),
        user: user.to_owned(),
        scope: if is_flag("scope") {
            access.scope.entries()
        } else {
            Vec::new()
        },
        read_only: is_flag("read_only") && access.read_only,
        created: Utc::now().trunc_subsecs(0),
    };
    let secret = tokens.add(&token)?;
    print_aside(&tr!(texts, "token-added", token = describe(texts, &token)));
    let added = json::AddedToken {
        described: token,
        token: secret.clone(),
    };
    Ok(context.done(&Reply::new(secret, added)))
}

fn list(context: &Context, tokens: &Tokens) -> io::Result<Exit> {
    let texts = context.texts();
    let tokens: Vec<Token> = tokens.list()?.into_iter().map(|(_, token)| token).collect();
    let lines = tokens.iter().map(|token| describe(texts, token));
    let text = lines.reduce(|all, line| all + "\n" + &line);
    let text = text.unwrap_or_else(|| tr!(texts, "token-none"));
    Ok(context.done(&Reply::new(text, json::Tokens { tokens })))
}

fn revoke(context: &Context, tokens: &Tokens, name: &str) -> io::Result<Exit> {
    let (texts, shown) = (context.texts(), render::inline(name, MAX_AUTHOR_CHARS));
    let mut named = tokens.list()?;
    named.retain(|(_, token)| token.name == name);
    if named.is_empty() {
        return Ok(context.fail(&tr!(texts, "token-unknown", name = shown)));
    }
    named.iter().try_for_each(|(key, _)| key.revoke())?;
    let text = tr!(texts, "token-revoked", name = shown);
    Ok(context.done(&Reply::new(text, json::RevokedToken { revoked: name })))
}

fn describe(texts: &Texts, token: &Token) -> String {
    let mut parts = vec![
        token.name.clone(),
        tr!(texts, "token-person", name = &token.user),
        match token.scope.as_slice() {
            [] => tr!(texts, "token-unscoped"),
            scope => tr!(texts, "token-scope", scope = scope.join(",")),
        },
    ];
    parts.extend(token.read_only.then(|| tr!(texts, "token-read-only")));
    parts.push(day_of(token.created).to_string());
    parts.join(" | ")
}
