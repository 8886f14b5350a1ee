//! The MCP command that an agent is given: a byte relay between its stdio and the endpoint.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;
use tableread_trace::McpAct;

const FLAG: &str = "--tableread-relay";
const SCRIPTED_FLAG: &str = "--tableread-scripted-relay";
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
const PATH: &str = "PATH";

static HAS_INPUT_ENDED: AtomicBool = AtomicBool::new(false);

/// Where a scripted server's relay is to write a frame.
#[derive(Clone, Copy)]
pub enum Stream {
    Stdout = 1,
    Stderr = 2,
}

impl Stream {
    pub fn frame(self, bytes: &[u8]) -> Vec<u8> {
        [&[self as u8][..], &(bytes.len() as u64).to_be_bytes(), bytes].concat()
    }
}

/// The command line that makes the current executable a relay to `address`.
pub fn command(address: SocketAddr) -> io::Result<Vec<String>> {
    // Linkers drop object files that nothing refers to, constructors and all.
    std::hint::black_box(relay_if_asked as fn());
    tableread_os::own_command(&[FLAG, &address.to_string()])
}

/// The same for a scripted server. Its relay first reports `args` and `variables` as it got them.
pub fn scripted_command(
    address: SocketAddr,
    variables: BTreeSet<&str>,
    args: &[String],
) -> io::Result<Vec<String>> {
    std::hint::black_box(relay_if_asked as fn());
    let variables = Vec::from_iter([PATH].into_iter().chain(variables)).join(",");
    let own = tableread_os::own_command(&[SCRIPTED_FLAG, &address.to_string(), &variables])?;
    Ok([&own, args].concat())
}

/// Reads the line that such a relay sends first.
pub fn launch_of(report: &str) -> io::Result<McpAct> {
    let (args, mut env): (_, BTreeMap<String, String>) = serde_json::from_str(report)?;
    let lacks_path = env.remove(PATH).is_none() && std::env::var_os(PATH).is_some();
    Ok(McpAct::Launched { args, env, lacks_path })
}

/// Runs before `main`, because the `main` of a downstream test binary belongs to the test harness.
#[ctor::ctor(unsafe)]
fn relay_if_asked() {
    let arguments = tableread_os::early_arguments();
    let (address, outcome) = match arguments.as_slice() {
        [_, flag, address] if flag == FLAG => (address, relay(&address.to_string_lossy())),
        [_, flag, address, variables, args @ ..] if flag == SCRIPTED_FLAG => {
            let variables = variables.to_string_lossy();
            (address, relay_scripted(&address.to_string_lossy(), &variables, args))
        }
        _ => return,
    };
    if let Err(error) = outcome {
        let _ = writeln!(
            io::stderr(),
            "tableread: cannot relay to the tools at {}: {error}",
            address.display()
        );
        std::process::exit(1);
    }
    std::process::exit(0);
}

fn relay(address: &str) -> io::Result<()> {
    forward(connect(address, "")?, io::stdout())
}

fn relay_scripted(address: &str, variables: &str, args: &[OsString]) -> io::Result<()> {
    let args: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
    let env = variables.split(',').filter_map(|name| Some((name, std::env::var(name).ok()?)));
    let report = json!([args, BTreeMap::from_iter(env)]);
    let endpoint = connect(address, &format!("{report}\n"))?;
    let mut head = [0; 9];
    while (&endpoint).read_exact(&mut head).is_ok() {
        let [stream, length @ ..] = head;
        let mut frame = (&endpoint).take(u64::from_be_bytes(length));
        if stream == Stream::Stderr as u8 {
            // A server outlives a closed stderr.
            _ = forward(&mut frame, io::stderr());
            forward(frame, io::sink())?;
        } else {
            forward(frame, io::stdout())?;
        }
    }
    // A server that ends of itself has crashed.
    std::process::exit(i32::from(!HAS_INPUT_ENDED.load(Ordering::Relaxed)))
}

/// Sends `first`, and then all of stdin.
fn connect(address: &str, first: &str) -> io::Result<TcpStream> {
    let endpoint =
        TcpStream::connect_timeout(&address.parse().map_err(io::Error::other)?, CONNECT_DEADLINE)?;
    endpoint.set_nodelay(true)?;
    (&endpoint).write_all(first.as_bytes())?;
    let requests = endpoint.try_clone()?;
    std::thread::Builder::new().spawn(move || {
        let _ = forward(io::stdin(), &requests);
        HAS_INPUT_ENDED.store(true, Ordering::Relaxed);
        // The endpoint sends the replies that it owes, then closes its half.
        let _ = requests.shutdown(Shutdown::Write);
    })?;
    Ok(endpoint)
}

/// Not `io::copy`, which does not flush, and whose `splice` holds a pipe's lock while it waits on a socket.
fn forward(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut chunk = [0; 16 << 10];
    loop {
        match from.read(&mut chunk) {
            Ok(0) => return Ok(()),
            Ok(length) => to.write_all(&chunk[..length]).and_then(|()| to.flush())?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
