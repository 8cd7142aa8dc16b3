//! A TCP relay in front of wiremock, for the faults that HTTP cannot express.

use std::io;
use std::net::SocketAddr;
use std::sync::Mutex;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

use crate::support::http::RUNTIME;
use crate::support::port::Port;
use crate::support::wait::{PATIENCE, wait_for};

/// A reply with this header is held (`hang`), broken off (`cut`) or not sent (`drop`).
pub const HEADER: &str = "x-relay";

pub struct Relay {
    pub port: Port,
    /// Whether replies marked `hang` are still held.
    pub holds: watch::Sender<bool>,
    upstream: SocketAddr,
    listening: Mutex<Option<JoinHandle<()>>>,
}

impl Relay {
    pub fn to(upstream: SocketAddr) -> Self {
        let relay = Self {
            port: Port::reserve(),
            holds: watch::Sender::new(false),
            upstream,
            listening: Mutex::new(None),
        };
        relay.open();
        relay
    }

    pub fn open(&self) {
        self.listening.lock().unwrap().get_or_insert_with(|| {
            // A child that another test is just spawning can hold the old socket for a moment.
            let listener = wait_for("the port is free again", PATIENCE, || {
                RUNTIME
                    .block_on(TcpListener::bind(("127.0.0.1", self.port.number)))
                    .ok()
            });
            let (upstream, holds) = (self.upstream, self.holds.subscribe());
            RUNTIME.spawn(async move {
                // Dropping the set with this task ends every connection.
                let mut connections = JoinSet::new();
                loop {
                    if let Ok((client, _)) = listener.accept().await {
                        connections.spawn(carry(client, upstream, holds.clone()));
                    }
                    while connections.try_join_next().is_some() {}
                }
            })
        });
    }

    /// Drops the open connections and refuses new ones.
    pub fn close(&self) {
        let listening = self.listening.lock().unwrap().take();
        if let Some(task) = listening {
            task.abort();
            RUNTIME.block_on(task).ok();
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.close();
    }
}

async fn carry(
    mut client: TcpStream,
    upstream: SocketAddr,
    holds: watch::Receiver<bool>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(upstream).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((mut from_client, to_client), (from_server, mut to_server)) =
        (client.split(), server.split());
    tokio::select! {
        sent = tokio::io::copy(&mut from_client, &mut to_server) => sent.map(drop),
        replied = carry_replies(from_server, to_client, holds) => replied,
    }
}

async fn carry_replies(
    mut server: ReadHalf<'_>,
    mut client: WriteHalf<'_>,
    mut holds: watch::Receiver<bool>,
) -> io::Result<()> {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let length = server.read(&mut buffer).await?;
        let bytes = &buffer[..length];
        let head = head_of(bytes);
        let is_marked = |mark: &str| head.contains(&format!("{HEADER}: {mark}"));
        if length == 0 || is_marked("drop") {
            return Ok(());
        }
        if is_marked("cut") {
            return client
                .write_all(&bytes[..head.len().midpoint(length)])
                .await;
        }
        if is_marked("hang") {
            holds
                .wait_for(|holds| !holds)
                .await
                .map_err(io::Error::other)?;
        }
        client.write_all(bytes).await?;
    }
}

/// Empty unless these bytes begin a reply. Over loopback a head arrives in one piece.
fn head_of(bytes: &[u8]) -> &str {
    let end = bytes
        .starts_with(b"HTTP/1.")
        .then(|| bytes.windows(4).position(|four| four == b"\r\n\r\n"));
    end.flatten()
        .and_then(|end| str::from_utf8(&bytes[..end + 4]).ok())
        .unwrap_or_default()
}
