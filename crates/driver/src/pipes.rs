//! A child's three pipes, each in bounded memory whatever the child does.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tableread_os::{Output, Stdin};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, Take};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

pub const LINE_LIMIT: usize = 64 << 20;
pub const BACKLOG_LIMIT: usize = 64 << 20;
pub const TAIL_LIMIT: usize = 8 << 10;
const READ_SIZE: usize = 64 << 10;

/// A queue in front of stdin. Dropping it closes the pipe once all is written.
pub struct Input {
    queue: mpsc::UnboundedSender<String>,
    backlog: Arc<AtomicUsize>,
}

impl Input {
    pub fn new(mut stdin: Stdin) -> Self {
        let (queue, mut queued) = mpsc::unbounded_channel::<String>();
        let backlog = Arc::new(AtomicUsize::new(0));
        let input = Self { queue, backlog: backlog.clone() };
        tokio::spawn(async move {
            while let Some(text) = queued.recv().await {
                backlog.fetch_sub(text.len(), Ordering::Relaxed);
                // A child that closed its stdin shows by its exit or its silence.
                let _ = stdin.write_all(text.as_bytes()).await;
            }
        });
        input
    }

    /// Queues `text`, or returns false if the child has left too much unread.
    pub fn send(&self, text: String) -> bool {
        let has_room = self.backlog.load(Ordering::Relaxed) <= BACKLOG_LIMIT;
        if has_room {
            self.backlog.fetch_add(text.len(), Ordering::Relaxed);
            let _ = self.queue.send(text);
        }
        has_room
    }
}

pub enum Line {
    Whole(Vec<u8>),
    /// The last bytes of the stream, with no newline after them.
    Unfinished(Vec<u8>),
    TooLong,
}

/// Stdout by lines. It reads only on demand, so a flood waits in the child.
pub struct Lines {
    reader: BufReader<Take<Output>>,
    line: Vec<u8>,
}

impl Lines {
    pub fn new(stdout: Output) -> Self {
        Self {
            reader: BufReader::with_capacity(READ_SIZE, stdout.take(u64::MAX)),
            line: Vec::new(),
        }
    }

    /// Cancel-safe. What follows [`Line::TooLong`] is the rest of that line.
    pub async fn next(&mut self) -> Option<Line> {
        let room = LINE_LIMIT + 1 - self.line.len();
        (&mut self.reader).take(room as u64).read_until(b'\n', &mut self.line).await.ok()?;
        let line = std::mem::take(&mut self.line);
        Some(match line.last()? {
            b'\n' => Line::Whole(line),
            _ if line.len() > LINE_LIMIT => Line::TooLong,
            _ => Line::Unfinished(line),
        })
    }

    pub fn end_after_what_is_written(&mut self) {
        end_after_what_is_written(self.reader.get_mut());
    }
}

/// Drains stderr and keeps its end.
pub struct Tail {
    stop: oneshot::Sender<()>,
    task: JoinHandle<VecDeque<u8>>,
}

impl Tail {
    pub fn new(stderr: Output) -> Self {
        let (stop, mut stopped) = oneshot::channel();
        let task = tokio::spawn(async move {
            let mut stderr = stderr.take(u64::MAX);
            let mut tail = VecDeque::new();
            tokio::select! {
                () = drain(&mut stderr, &mut tail) => {}
                _ = &mut stopped => {
                    end_after_what_is_written(&mut stderr);
                    drain(&mut stderr, &mut tail).await;
                }
            }
            tail
        });
        Self { stop, task }
    }

    pub async fn finish(self) -> String {
        drop(self.stop);
        let mut tail = self.task.await.unwrap_or_default();
        // It shows the reader, and whoever masks secrets, that the first word may be only an end.
        let cut = if tail.len() == TAIL_LIMIT { "..." } else { "" };
        format!("{cut}{}", String::from_utf8_lossy(tail.make_contiguous()))
    }
}

async fn drain(pipe: &mut (impl AsyncRead + Unpin), tail: &mut VecDeque<u8>) {
    let mut chunk = vec![0; READ_SIZE];
    while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
        tail.extend(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(TAIL_LIMIT));
    }
}

/// Ends the stream at what the pipe holds now, since a descendant may keep it open for ever.
fn end_after_what_is_written(pipe: &mut Take<Output>) {
    pipe.set_limit(tableread_os::unread_bytes(pipe.get_ref()));
}
