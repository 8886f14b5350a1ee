//! What a command is given, and why it may not start.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStringExt;

use rstest::rstest;
use tableread_os::{Launch, ProcessTree};

use crate::support::{launch, read_to_end};

async fn output_of(launch: &Launch) -> Vec<u8> {
    let (_tree, mut pipes) = ProcessTree::start(launch).await.unwrap();
    read_to_end(&mut pipes.stdout).await
}

#[rstest]
#[case::relative_to_the_folder("./my-shell")]
#[case::on_the_given_path("my-shell")]
#[tokio::test]
async fn a_program_is_found_and_starts_in_its_folder(#[case] program: &str) {
    let dir = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/sh", dir.path().join("my-shell")).unwrap();
    let launch = Launch {
        dir: dir.path().into(),
        env: vec![("PATH".into(), dir.path().into())],
        ..launch(&[program, "-c", "echo *"])
    };
    assert_eq!(output_of(&launch).await, b"my-shell\n");
}

#[tokio::test]
async fn the_environment_is_the_given_one_and_pwd() {
    let mut launch = launch(&["/usr/bin/env"]);
    launch.env = vec![
        ("A".into(), "first".into()),
        ("A".into(), OsString::from_vec(b"x=\xff".into())),
        ("B".into(), "".into()),
        ("PWD".into(), "/elsewhere".into()),
    ];
    let dir = std::env::current_dir().unwrap().into_os_string().into_vec();
    assert_eq!(output_of(&launch).await, [b"A=x=\xff\nB=\nPWD=", &dir[..], b"\n"].concat());
}

#[tokio::test]
async fn arguments_arrive_as_they_are() {
    // Together these are more than a socket holds.
    let long = "x".repeat(100_000);
    let arguments = ["", "a b", "$A*'\"\n", "é", "--tableread-keeper", &long, &long, &long, ""];
    let launch = launch(&[&["printf", "%s|"], &arguments[..]].concat());
    assert!(output_of(&launch).await == format!("{}|", arguments.join("|")).as_bytes());
}

#[rstest]
#[case(&[], ErrorKind::InvalidInput)]
#[case(&["echo", "a\0b"], ErrorKind::InvalidInput)]
#[case(&["./no-such-agent"], ErrorKind::NotFound)]
#[case(&["no-such-agent"], ErrorKind::NotFound)]
#[case(&["./Cargo.toml"], ErrorKind::PermissionDenied)]
#[tokio::test]
async fn a_bad_command_is_an_error(#[case] command: &[&str], #[case] kind: ErrorKind) {
    let launch = Launch { dir: env!("CARGO_MANIFEST_DIR").into(), ..launch(command) };
    assert_eq!(ProcessTree::start(&launch).await.unwrap_err().kind(), kind);
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn trees_started_together_inherit_nothing_of_each_other() {
    let listing = launch(&["ls", "/proc/self/fd"]);
    // Whatever the test runner leaves open is inherited by any child.
    let plain = std::process::Command::new("ls").arg("/proc/self/fd").output().unwrap().stdout;
    let mut starts = tokio::task::JoinSet::new();
    for _ in 0..20 {
        let listing = listing.clone();
        starts.spawn(async move { output_of(&listing).await });
    }
    for output in starts.join_all().await {
        assert_eq!(output, plain);
    }
}
