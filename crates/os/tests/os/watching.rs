//! What the owner learns of a tree.

use rstest::rstest;
use tableread_os::{Exit, unread_bytes};
use tokio::io::AsyncWriteExt;

use crate::support::{in_time, is_ready, next_line, read_to_end, shell, until};

#[rstest]
#[case("exit 0", "exit status: 0")]
#[case("exit 3", "exit status: 3")]
#[case::its_group_is_not_the_keepers("sleep 100 & kill -9 0", "signal: 9 (SIGKILL)")]
#[case::sigpipe_is_not_ignored("kill -PIPE $$", "signal: 13 (SIGPIPE)")]
#[case::the_keeper_outlives_sigterm("kill $PPID; exit 4", "exit status: 4")]
#[tokio::test]
async fn the_exit_is_told_to_all_who_ask(#[case] script: &str, #[case] text: &str) {
    let (tree, _pipes) = shell(script).await;
    let all = async { tokio::join!(tree.exited(), tree.exited(), tree.emptied()) };
    let (first, second, ()) = in_time(all).await;
    assert_eq!(first.to_string(), text);
    assert_eq!([second, tree.exited().await], [first; 2]);
}

#[tokio::test]
async fn a_tree_is_empty_only_after_its_last_descendant() {
    let (tree, pipes) = shell("exec 3<&0; cat <&3 & exit 7").await;
    assert_eq!(in_time(tree.exited()).await, Exit { code: Some(7), signal: None });
    assert!(!is_ready(tree.emptied()).await);
    drop(pipes.stdin);
    in_time(tree.emptied()).await;
    assert_eq!(tree.survivors(), cfg!(target_os = "linux").then(Vec::new));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn survivors_are_sorted_with_no_keeper_and_no_zombie() {
    // `sleep` never reaps the `true` that it takes over from its shell.
    let script = "exec 3<&0; env -i setsid sh -c 'true & exec sleep 100' & cat <&3 &";
    let (tree, _pipes) = shell(script).await;
    in_time(tree.exited()).await;
    until(|| tree.survivors().unwrap() == ["cat", "sleep"]).await;
}

#[tokio::test]
async fn the_keeper_holds_none_of_the_streams() {
    let (tree, mut pipes) = shell("echo log >&2; exec sleep 100 <&- >&- 2>&-").await;
    assert_eq!(read_to_end(&mut pipes.stdout).await, b"");
    assert_eq!(read_to_end(&mut pipes.stderr).await, b"log\n");
    in_time(async { while pipes.stdin.write_all(b"x").await.is_ok() {} }).await;
    assert!(!is_ready(tree.exited()).await);
}

#[tokio::test]
async fn unread_bytes_are_counted() {
    let (_tree, mut pipes) = shell("echo hello").await;
    until(|| unread_bytes(&pipes.stdout) == 6).await;
    assert_eq!(next_line(&mut pipes.stdout).await, "hello");
    assert_eq!(unread_bytes(&pipes.stdout), 0);
}
