//! The network between one machine and the server, fake or real.

use std::io;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use crate::support::http::RUNTIME;

#[derive(Clone, Copy, Default)]
pub struct Condition {
    /// Requests arrive when it ends, even if their sender has died or given up.
    pub holds_requests: bool,
    /// Replies arrive when it ends, with news that is old by then.
    pub holds_replies: bool,
    /// The connection drops halfway through one reply in so many.
    pub cuts_one_reply_in: Option<usize>,
}

pub struct Wire {
    port: u16,
    condition: watch::Sender<Condition>,
    listening: JoinHandle<()>,
}

impl Wire {
    pub fn to(server_url: &str) -> Self {
        let server = server_url.trim_start_matches("http://").to_owned();
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (condition, watched) = watch::channel(Condition::default());
        Self {
            port: listener.local_addr().unwrap().port(),
            condition,
            listening: RUNTIME.spawn(async move {
                while let Ok((client, _)) = listener.accept().await {
                    tokio::spawn(carry(client, server.clone(), watched.clone()));
                }
            }),
        }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn change(&self, change: impl FnOnce(&mut Condition)) {
        self.condition.send_modify(change);
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.listening.abort();
    }
}

async fn carry(
    mut client: TcpStream,
    server: String,
    mut condition: watch::Receiver<Condition>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(server).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (mut request, mut reply) = (vec![0; 64 * 1024], vec![0; 64 * 1024]);
    let mut client_is_there = true;
    loop {
        tokio::select! {
            read = client.read(&mut request), if client_is_there => {
                let length = read.unwrap_or(0);
                client_is_there = length > 0;
                condition.wait_for(|now| !now.holds_requests).await.map_err(io::Error::other)?;
                server.write_all(&request[..length]).await?;
            }
            read = server.read(&mut reply) => {
                let length = read?;
                let now = *condition.wait_for(|now| !now.holds_replies).await.map_err(io::Error::other)?;
                if length == 0 || now.cuts_one_reply_in.is_some_and(|n| fastrand::usize(..n) == 0) {
                    return client.write_all(&reply[..length / 2]).await;
                }
                client.write_all(&reply[..length]).await?;
            }
            // The server gets a moment to act on what a dead client left behind.
            () = tokio::time::sleep(std::time::Duration::from_secs(1)), if !client_is_there => {
                return Ok(());
            }
        }
    }
}
