//! The connections of one server, and a way for a handler to close them.

use std::collections::HashMap;
use std::io;

use tokio::sync::{mpsc, oneshot};
use tokio::task::{self, AbortHandle, JoinSet};

/// Among the extensions of every request.
#[derive(Debug, Clone)]
pub struct Closer(pub(super) mpsc::UnboundedSender<CloseOthers>);

pub(super) struct CloseOthers {
    spared: task::Id,
    done: oneshot::Sender<()>,
}

impl Closer {
    /// Closes every connection but that of the calling handler. Once it returns, no handler of
    /// theirs is running.
    pub async fn close_other_connections(&self) {
        let (done, closed) = oneshot::channel();
        // Either fails only if the server is gone, and its connections with it.
        _ = self.0.send(CloseOthers { spared: task::id(), done });
        _ = closed.await;
    }
}

/// One task for each connection. Dropping it closes them all.
#[derive(Default)]
pub(super) struct Connections {
    tasks: JoinSet<io::Result<()>>,
    open: HashMap<task::Id, AbortHandle>,
}

impl Connections {
    pub fn add(&mut self, connection: impl Future<Output = io::Result<()>> + Send + 'static) {
        let task = self.tasks.spawn(connection);
        self.open.insert(task.id(), task);
    }

    /// Waits for a connection to end. Gives `None` at once if none is open.
    pub async fn forget_next_ended(&mut self) -> Option<()> {
        let id = match self.tasks.join_next_with_id().await? {
            Ok((id, _)) => id,
            Err(aborted) => aborted.id(),
        };
        self.open.remove(&id);
        Some(())
    }

    pub async fn close_others(&mut self, CloseOthers { spared, done }: CloseOthers) {
        for (id, task) in &self.open {
            if *id != spared {
                task.abort();
            }
        }
        while self.open.keys().any(|id| *id != spared) {
            self.forget_next_ended().await;
        }
        _ = done.send(());
    }
}
