//! A scripted server behind its relay, which the agent starts as the server's process.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use tableread_script::world::{Quirk, ScriptedServer, ServerFault};
use tableread_trace::McpAct;
use tokio::io::AsyncWriteExt;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::session::{Channel, Session, is_request};
use super::{Output, Server};
use crate::endpoint::{FromTools, HangUp, next_stream};
use crate::relay::{self, Stream};

/// Long enough for the client to read the first piece by itself.
const GAP: Duration = Duration::from_millis(20);

type Lines = FramedRead<OwnedReadHalf, LinesCodec>;

pub async fn accept(listener: TcpListener, server: Arc<Server>) {
    let mut connections = JoinSet::new();
    loop {
        let stream = next_stream(&listener).await;
        while connections.try_join_next().is_some() {}
        connections.spawn(serve(stream, Arc::new(Session::new(server.clone()))));
    }
}

async fn serve(stream: TcpStream, session: Arc<Session>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (input, mut output) = stream.into_split();
    let mut lines = Lines::new(input, LinesCodec::new_with_max_length(DEFAULT_MAX_LINE_LENGTH));
    let Some(Ok(report)) = lines.next().await else { return Ok(()) };
    session.record(relay::launch_of(&report)?).await;
    let script = &session.server.script;
    if script.fault == Some(ServerFault::Exits) {
        session.record(McpAct::HungUp).await;
        return output.write_all(&Stream::Stderr.frame(b"Error: no database is set\n")).await;
    }
    let (outbox, outputs) = mpsc::unbounded_channel();
    if script.has(Quirk::FloodsStderr) {
        _ = outbox.send(Output::Stderr("ERROR cannot read the cache, so starting anew\n".into()));
    }
    let channel = Channel { outbox, hang_up: HangUp::new() };
    session.tell(FromTools::Connected { connection: session.number }).await;
    let ending = tokio::select! {
        biased;
        () = channel.hang_up.cancelled() => McpAct::HungUp,
        () = read(lines, &session, &channel) => McpAct::Closed,
        _ = write(outputs, output, script) => McpAct::Closed,
    };
    session.server.listeners.lock().unwrap().remove(&session.number);
    session.record(ending).await;
    session.tell(FromTools::Disconnected).await;
    Ok(())
}

async fn read(mut lines: Lines, session: &Arc<Session>, channel: &Channel) {
    let mut answers = JoinSet::new();
    while let Some(Ok(line)) = lines.next().await {
        while answers.try_join_next().is_some() {}
        if line.trim().is_empty() {
            continue;
        }
        let message = session.hear(line.as_bytes(), None).await;
        if message["method"] == "notifications/initialized" {
            let mut listeners = session.server.listeners.lock().unwrap();
            listeners.insert(session.number, channel.outbox.clone());
        }
        if is_request(&message) {
            let (session, channel) = (session.clone(), channel.clone());
            answers.spawn(async move { session.answer(&message, &channel).await });
        }
    }
}

async fn write(
    mut outputs: mpsc::UnboundedReceiver<Output>,
    mut relay: OwnedWriteHalf,
    script: &ScriptedServer,
) -> io::Result<()> {
    while let Some(output) = outputs.recv().await {
        let line = match output {
            Output::Stderr(text) => {
                relay.write_all(&Stream::Stderr.frame(text.as_bytes())).await?;
                continue;
            }
            Output::Message(message) if script.fault == Some(ServerFault::Noise) => {
                format!("Listening on stdio...\n{message}\n")
            }
            Output::Message(message) => format!("{message}\n"),
        };
        let mut rest = line.as_bytes();
        if script.has(Quirk::SplitsMessages) {
            let inside = (0..line.len()).find(|at| !line.is_char_boundary(*at));
            let first;
            (first, rest) = rest.split_at(inside.unwrap_or(line.len() / 2));
            relay.write_all(&Stream::Stdout.frame(first)).await?;
            tokio::time::sleep(GAP).await;
        }
        relay.write_all(&Stream::Stdout.frame(rest)).await?;
    }
    Ok(())
}
