//! A socket that is served until the system asks to stop.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use futures_util::future::BoxFuture;
use tokio::net::TcpListener;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Guard;
use crate::admin::config;
use crate::front::signals;

/// After a signal, calls get this long to finish, and then as long to say that they could not.
const GRACE: Duration = Duration::from_secs(2);

pub struct Listener {
    pub address: SocketAddr,
    socket: TcpListener,
    stop_request: BoxFuture<'static, ()>,
}

impl Listener {
    pub async fn bind(address: SocketAddr, access: config::Http) -> io::Result<(Self, Guard)> {
        let stop_request = Box::pin(signals::stop_request()?);
        let socket = TcpListener::bind(address).await?;
        let listener = Self {
            address: socket.local_addr()?,
            socket,
            stop_request,
        };
        Ok((listener, Guard::new(access, is_public(address))))
    }

    /// Returns on SIGINT or SIGTERM. `stopping` tells the calls that outlast the grace to give up.
    pub async fn serve(self, router: Router, stopping: &CancellationToken) -> io::Result<()> {
        let socket = self.socket.tap_io(|stream| drop(stream.set_nodelay(true)));
        let closed = CancellationToken::new();
        let serving =
            axum::serve(socket, router).with_graceful_shutdown(closed.clone().cancelled_owned());
        let stopped = async {
            self.stop_request.await;
            closed.cancel();
            sleep(GRACE).await;
            stopping.cancel();
            sleep(GRACE).await;
        };
        tokio::select! {
            served = serving => served?,
            () = stopped => {}
        }
        tracing::info!("stopped");
        Ok(())
    }
}

pub fn is_public(address: SocketAddr) -> bool {
    !address.ip().to_canonical().is_loopback()
}
