//! Stands between rmcp and a server, and sees each message in its order.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use futures::future::OptionFuture;
use rmcp::{
    RoleClient,
    model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage, ServerNotification},
    transport::Transport,
};

use super::Rules;

pub struct Tap<T> {
    pub transport: T,
    pub rules: Rules,
    /// How often the list of tools has changed. A handler of rmcp's might learn of that only after the result that followed it.
    pub changes: Arc<AtomicUsize>,
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Tap<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let sending = (self.rules.outgoing)(message).map(|message| self.transport.send(message));
        async { OptionFuture::from(sending).await.unwrap_or(Ok(())) }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let message = self.transport.receive().await?;
            let Some(message) = (self.rules.incoming)(message) else { continue };
            if let JsonRpcMessage::Notification(notice) = &message
                && let ServerNotification::ToolListChangedNotification(_) = notice.notification
            {
                self.changes.fetch_add(1, Ordering::Relaxed);
            }
            return Some(message);
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.transport.close().await
    }
}
