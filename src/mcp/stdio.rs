//! MCP over the standard streams.

use std::collections::HashSet;
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::handler::Handler;
use super::{Gateway, MAX_MESSAGE_BYTES, MAX_REQUESTS, broken_text, null_arguments, signals};

/// How long calls may go on waiting for LightRAG after the input has ended. It outlasts the
/// usual deadline of a search, for those who pipe their requests in.
const GRACE_AFTER_INPUT: Duration = Duration::from_secs(3);
/// How long a signal waits for writes to end and for the client to take the replies.
const GRACE_AFTER_SIGNAL: Duration = Duration::from_secs(1);

/// Returns when the input has ended and been answered, or on SIGINT or SIGTERM.
pub async fn serve(gateway: Arc<Gateway>) -> io::Result<()> {
    let stop_request = signals::stop_request()?;
    let input = broken_text::mended(tokio::io::stdin());
    let input_ended = CancellationToken::new();
    let streams = Streams {
        lines: AsyncRwTransport::new(input, tokio::io::stdout())
            .with_max_line_length(MAX_MESSAGE_BYTES),
        unanswered: HashSet::new(),
        input_ended: input_ended.clone(),
        gateway: gateway.clone(),
    };
    // Directly, so that no order of handshakes and requests is a reason to refuse one.
    let service = rmcp::service::serve_directly(Handler(gateway.clone()), streams, None);
    let after_input = async {
        input_ended.cancelled().await;
        sleep(GRACE_AFTER_INPUT).await;
        gateway.stopping.cancel();
        pending().await
    };
    let after_signal = async {
        stop_request.await;
        gateway.stopping.cancel();
        input_ended.cancel();
        sleep(GRACE_AFTER_SIGNAL).await;
    };
    tokio::select! {
        ended = service.waiting() => ended.map(drop).map_err(io::Error::other),
        () = after_signal => Ok(()),
        never = after_input => never,
    }
}

/// Keeps count of the requests in hand, to hold back both more input and the end of it.
struct Streams<T> {
    lines: T,
    unanswered: HashSet<RequestId>,
    input_ended: CancellationToken,
    gateway: Arc<Gateway>,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Streams<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        let (sending, gateway) = (self.lines.send(message), self.gateway.clone());
        async move {
            sending.await?;
            // Not before the first reply, which is to wait for neither the disk nor the network.
            gateway.work_in_background();
            Ok(())
        }
    }

    /// rmcp calls this anew after each message that it sends, which is what ends the waits here.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if self.unanswered.len() >= MAX_REQUESTS {
            return pending().await;
        }
        let received = self
            .input_ended
            .run_until_cancelled(self.lines.receive())
            .await;
        let Some(mut message) = received.flatten() else {
            self.input_ended.cancel();
            return if self.unanswered.is_empty() {
                None
            } else {
                pending().await
            };
        };
        match &mut message {
            JsonRpcMessage::Request(request) => {
                self.unanswered.insert(request.id.clone());
                if let Some(call) = mended(&request.request) {
                    request.request = call;
                }
            }
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            _ => {}
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.lines.close().await
    }
}

/// rmcp hands over a call that it could not parse as a custom request.
fn mended(request: &ClientRequest) -> Option<ClientRequest> {
    let ClientRequest::CustomRequest(_) = request else {
        return None;
    };
    let spelled = serde_json::to_value(request).ok()?;
    serde_json::from_value(null_arguments::mend(spelled)?).ok()
}
