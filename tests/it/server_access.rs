//! Reaching the server: TLS, logging in, and what a search asks of it.

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use crate::scenarios::holds_exactly;
use crate::support::expect::says;
use crate::support::fake::{Fake, Fault, Route};
use crate::support::http::RUNTIME;
use crate::support::mcp::saved_id;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;

/// A certificate for 127.0.0.1, its key and its authority, made for this test alone.
const TLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tls");

/// The address of a proxy that speaks TLS in front of the fake.
fn behind_tls(fake: &Fake) -> String {
    let certificate = CertificateDer::from_pem_file(format!("{TLS}/server.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(format!("{TLS}/server-key.pem")).unwrap();
    let config =
        ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let config = config.with_single_cert(vec![certificate], key).unwrap();
    let acceptor = TlsAcceptor::from(std::sync::Arc::new(config));
    let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let upstream = fake.url().replace("http://", "");
    RUNTIME.spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (handshake, upstream) = (acceptor.accept(client), upstream.clone());
            tokio::spawn(async move {
                let (mut client, mut server) =
                    (handshake.await?, TcpStream::connect(upstream).await?);
                tokio::io::copy_bidirectional(&mut client, &mut server).await
            });
        }
    });
    url
}

#[test]
fn notes_are_delivered_over_tls_once_its_authority_is_trusted() {
    let fake = Fake::start();
    let doubtful = Sandbox::offline().env("LIGHTRAG_URL", behind_tls(&fake));
    let id = saved_id(&doubtful.run(&["save", "The cache is Redis."]).ok());
    says(&doubtful.run(&["sync"]).stdout, &["TLS"]);
    assert!(fake.requests(Route::Any).is_empty());

    let trusting = doubtful.env("LIGHTRAG_CA_CERT", format!("{TLS}/authority.pem"));
    trusting.run(&["sync"]).ok();
    holds_exactly(&fake, &[id]);
}

#[test]
fn commands_with_an_old_password_do_not_lock_out_the_new_one() {
    let fake = Fake::start();
    fake.require_login("team", "new-password");
    let machine = Sandbox::on(&fake).env("LIGHTRAG_USERNAME", "team");
    let with = |password| machine.clone().env("LIGHTRAG_PASSWORD", password);
    for password in ["old-password", "older-password"].repeat(3) {
        assert_eq!(with(password).run(&["sync"]).code, Some(1));
    }
    let requests = fake.requests(Route::Any);
    assert_eq!(requests.iter().filter(|it| it.path == "/login").count(), 2);
    assert!(machine.files_holding("old-password").is_empty());
    with("new-password").run(&["sync"]).ok();
}

#[test]
fn the_reranker_is_asked_for_only_when_set_and_never_by_the_fallback() {
    let fake = Fake::start();
    fake.fail(Route::RetrieveIn("mix"), Fault::Status(500));
    fake.plant("cache.md", "The cache is Redis.");
    let reranks =
        |mode| fake.requests(Route::RetrieveIn(mode)).pop().unwrap().body["enable_rerank"] == true;
    for (setting, expected) in [("off", false), ("on", true)] {
        let machine = Sandbox::on(&fake).env("LIGHTRAG_MCP_RERANK", setting);
        machine.run(&["search", "cache", "--wait"]).ok();
        assert_eq!((reranks("mix"), reranks("naive")), (expected, false));
    }
}
