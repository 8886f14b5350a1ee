//! A child process with all that it starts, and the end of its stderr.

use std::io;

pub use tableread_os::Launch;
use tableread_os::{Exit, Output, Pipes, ProcessTree, Stdin};

use crate::pipes::Tail;

/// No descendant outlives `end` or a drop.
pub struct Process {
    pub tree: ProcessTree,
    stderr: Tail,
}

/// How much of a process's end has been reported.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Life {
    Running,
    /// Its last output is still to be delivered.
    Exited(Exit),
    /// What it started may still be running.
    Survived,
    Gone,
}

impl Life {
    /// Returns once, when the last descendant has ended. Cancel-safe.
    pub(crate) async fn end_of(&mut self, process: &Process) {
        if *self == Self::Gone {
            return std::future::pending().await;
        }
        process.tree.emptied().await;
        *self = Self::Gone;
    }
}

impl Process {
    pub async fn start(launch: &Launch) -> io::Result<(Self, Stdin, Output)> {
        let (tree, Pipes { stdin, stdout, stderr }) = ProcessTree::start(launch).await?;
        Ok((Self { tree, stderr: Tail::new(stderr) }, stdin, stdout))
    }

    /// Kills the tree, and returns the end of its stderr.
    pub async fn end(self) -> String {
        self.tree.end().await;
        self.stderr.finish().await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipes::TAIL_LIMIT;

    #[tokio::test]
    async fn only_the_end_of_stderr_is_kept() {
        let script = "yes | head -c 1000000 >&2; echo $LAST >&2";
        let launch = Launch {
            command: ["sh", "-c", script].map(String::from).into(),
            dir: ".".into(),
            env: vec![("LAST".into(), "last".into())],
            network: None,
        };
        let (process, _stdin, _stdout) = Process::start(&launch).await.unwrap();
        process.tree.exited().await;
        let tail = process.end().await;
        assert_eq!(tail.strip_prefix("...").unwrap().len(), TAIL_LIMIT);
        assert!(tail.ends_with("y\nlast\n"));
    }
}
