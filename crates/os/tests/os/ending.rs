//! Nothing outlives a tree.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rstest::rstest;
use tableread_os::{Exit, UNKNOWN_SURVIVORS, own_command};

use crate::support::{in_time, is_ready, next_line, read_to_end, shell, until};

/// Prints the id of a process with its own session, no environment and a dead parent.
const ESCAPE: &str = r#"id=$(env -i setsid sh -c 'sleep 100 >&2 & echo $!'); echo $id"#;

fn exists(id: &str) -> bool {
    std::fs::exists(format!("/proc/{id}")).unwrap()
}

#[rstest]
#[case::deaf_to_sigterm("trap '' TERM; sleep 100 & echo $$; wait")]
#[case::own_session("setsid sh -c 'echo $$; exec sleep 100' & wait")]
#[case::orphan_in_own_session("(setsid sh -c 'echo $$; exec sleep 100' &); sleep 100")]
#[case::no_environment("env -i setsid sh -c 'sleep 100 & echo $!; wait' & wait")]
#[case::own_session_no_environment_dead_parent(ESCAPE)]
#[case::stopped("sleep 100 & kill -STOP $!; echo $!; wait")]
#[case::stopped_keeper("kill -STOP $PPID; echo $$; sleep 100")]
#[case::fork_loop(
    "for i in 1 2 3; do setsid sh -c 'for i in $(seq 40); do
        (setsid sleep 100 &); [ $i = 5 ] && echo $$; done; sleep 100' & done"
)]
#[case::each_forks_and_exits(
    "setsid sh -c 'hop() { [ $1 = 10 ] && echo $$; [ $1 = 500 ] && exec sleep 100
        hop $(($1 + 1)) & }; hop 0'"
)]
#[tokio::test]
async fn no_descendant_survives(#[case] script: &str, #[values(true, false)] dropped: bool) {
    let (tree, mut pipes) = shell(script).await;
    let id = next_line(&mut pipes.stdout).await;
    if dropped {
        drop(tree);
    } else {
        tree.end().await;
    }
    assert!(!exists(&id), "a descendant is not reaped");
    read_to_end(&mut pipes.stdout).await;
}

#[tokio::test]
async fn ending_one_tree_spares_another() {
    let (first, _pipes) = shell("cat").await;
    let (second, pipes) = shell("cat").await;
    first.end().await;
    drop(pipes.stdin);
    assert_eq!(in_time(second.exited()).await.code, Some(0));
}

#[test]
fn a_drop_needs_no_runtime() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (tree, mut pipes) = runtime.block_on(shell("echo $PPID $$; sleep 100"));
    let ids = runtime.block_on(next_line(&mut pipes.stdout));
    drop(runtime);
    drop(tree);
    assert_eq!(ids.split(' ').find(|id| exists(id)), None);
}

#[rstest]
#[case::at_once("kill -9 $PPID; sleep 100")]
#[case::with_descendants("(sleep 100 &); setsid sh -c \"kill -9 $PPID; sleep 100\" & wait")]
#[case::and_exits("sleep 100 & kill -9 $PPID")]
#[tokio::test]
async fn a_killed_keeper_is_no_hang_and_no_empty_tree(#[case] script: &str) {
    let (tree, mut pipes) = shell(script).await;
    assert_eq!(in_time(tree.exited()).await, Exit { code: None, signal: Some(9) });
    read_to_end(&mut pipes.stdout).await;
    assert!(!is_ready(tree.emptied()).await);
    assert_eq!(tree.survivors().unwrap(), [UNKNOWN_SURVIVORS]);
    in_time(tree.end()).await;
}

/// Runs itself again as the owner.
#[tokio::test]
async fn a_killed_owner_leaves_nothing() {
    if std::env::var_os("IS_OWNER").is_some() {
        let (_tree, mut pipes) = shell(&format!("{ESCAPE} $$; sleep 100")).await;
        eprintln!("{}", next_line(&mut pipes.stdout).await);
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let command = own_command(&["a_killed_owner_leaves_nothing", "--nocapture"]).unwrap();
    let mut owner = Command::new(&command[0]);
    owner.args(&command[1..]).env("IS_OWNER", "1");
    owner.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut owner = owner.spawn().unwrap();
    let ids = BufReader::new(owner.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(ids.split(' ').all(exists), "{ids}");
    owner.kill().unwrap();
    owner.wait().unwrap();
    until(|| !ids.split(' ').any(exists)).await;
}
