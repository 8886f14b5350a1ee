//! An agent with no network but loopback. `tests/system` has the cases that need another system.

use std::net::TcpListener;
use std::process::Command;

use predicates::str::contains;
use rstest::rstest;

use crate::support::{GREETING, Project};

/// By util-linux's word, not the kit's.
fn system_allows_it() -> bool {
    let allows = |options| Command::new("unshare").args([options, "true"]).status();
    ["-n", "-rn"].into_iter().any(|options| allows(options).is_ok_and(|status| status.success()))
}

#[rstest]
#[case("{}", "", false)]
#[case("{}", "--offline", true)]
#[case("{offline: true}", "", true)]
#[case("{offline: true}", "--online", false)]
#[case("{extends: claude-stock}", "", true)]
#[case("{extends: codex, offline: false}", "", false)]
fn an_offline_agent_reaches_the_kit_and_nothing_else(
    #[case] manifest: &str,
    #[case] option: &str,
    #[case] is_to_be_offline: bool,
) {
    let (project, outside) = (Project::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = outside.local_addr().unwrap().port();
    outside.set_nonblocking(true).unwrap();
    let scenario = GREETING.replace(r#"[{"say": "Done"}]"#, "[call: {tasks_list: {}}, say: Done]");
    project
        .write("s.yaml", &scenario)
        .write("agent.sh", &format!("(: < /dev/tcp/127.0.0.1/{port}); exec tableread-ops --stream"))
        .write("agent.yaml", &manifest.replacen('{', "{command: [bash, agent.sh], ", 1));
    let assert = project.tableread(&format!("run s.yaml --agent agent.yaml {option}")).assert();
    let has_network = match (is_to_be_offline, system_allows_it()) {
        (true, false) if option == "--offline" => {
            assert.code(2).stderr(contains("cannot run an agent offline"));
            false
        }
        (true, false) => {
            assert.success().stderr(contains("the agent has the network"));
            true
        }
        _ => {
            assert.success().stderr("");
            !is_to_be_offline
        }
    };
    assert_eq!(outside.accept().is_ok(), has_network);
}
