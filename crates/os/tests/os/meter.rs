//! The load of a tree.

use std::time::Duration;

use tableread_os::Meter;

use crate::support::{next_line, shell, until};

#[tokio::test]
async fn a_spinning_orphan_is_busy_and_has_run() {
    let (tree, mut pipes) = shell("setsid sh -c 'echo up; while :; do :; done' &").await;
    next_line(&mut pipes.stdout).await;
    let mut meter = Meter::default();
    let mut ran = Duration::ZERO;
    until(|| {
        let load = meter.sample(&[tree.id()]).unwrap();
        assert!(load.longest_wait <= load.waited);
        ran += load.ran;
        load.is_busy && ran > Duration::from_millis(100)
    })
    .await;
}

#[tokio::test]
async fn a_sleeping_child_is_idle_and_its_past_counts_once() {
    let (tree, _pipes) = shell("exec sleep 100").await;
    until(|| tree.survivors().unwrap() == ["sleep"]).await;
    let mut meter = Meter::default();
    until(|| {
        let load = meter.sample(&[tree.id()]).unwrap();
        !load.is_busy && load.ran.is_zero() && load.waited.is_zero()
    })
    .await;
    meter.sample(&[]);
    let load = meter.sample(&[tree.id()]).unwrap();
    assert!(load.ran.is_zero() && load.resident_bytes > 0, "{load:?}");
    assert!(!Meter::default().sample(&[tree.id()]).unwrap().ran.is_zero());
}

#[tokio::test]
async fn an_ended_tree_has_no_load() {
    let (tree, _pipes) = shell("sleep 100").await;
    let id = tree.id();
    tree.end().await;
    let load = Meter::default().sample(&[id]).unwrap();
    assert_eq!((load.ran, load.is_busy, load.resident_bytes), (Duration::ZERO, false, 0));
}
