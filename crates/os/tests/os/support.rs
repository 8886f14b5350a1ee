//! What the tests share.

use std::time::Duration;

use tableread_os::{Launch, Output, Pipes, ProcessTree};
use tokio::io::AsyncReadExt;

const DEADLINE: Duration = Duration::from_secs(60);

pub fn launch(command: &[&str]) -> Launch {
    Launch {
        command: command.iter().map(ToString::to_string).collect(),
        dir: ".".into(),
        env: vec![("PATH".into(), "/usr/bin:/bin".into())],
        network: None,
    }
}

pub async fn shell(script: &str) -> (ProcessTree, Pipes) {
    in_time(ProcessTree::start(&launch(&["sh", "-c", script]))).await.unwrap()
}

pub async fn in_time<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(DEADLINE, work).await.expect("it hangs")
}

pub async fn until(mut condition: impl FnMut() -> bool) {
    in_time(async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    })
    .await;
}

pub async fn is_ready(work: impl Future) -> bool {
    tokio::time::timeout(Duration::from_millis(20), work).await.is_ok()
}

pub async fn next_line(pipe: &mut Output) -> String {
    let mut line = String::new();
    loop {
        match in_time(pipe.read_u8()).await.unwrap() {
            b'\n' => return line,
            byte => line.push(byte.into()),
        }
    }
}

/// Every descendant holds stdout, so its end also shows that all are dead.
pub async fn read_to_end(pipe: &mut Output) -> Vec<u8> {
    let mut bytes = Vec::new();
    in_time(pipe.read_to_end(&mut bytes)).await.unwrap();
    bytes
}
