//! The MCP command that an agent is given: a byte relay between its stdio and the endpoint.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::time::Duration;

const FLAG: &str = "--tableread-relay";
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);

/// The command line that makes the current executable a relay to `address`.
pub fn command(address: SocketAddr) -> io::Result<Vec<String>> {
    // Linkers drop object files that nothing refers to, constructors and all.
    std::hint::black_box(relay_if_asked as fn());
    tableread_os::own_command(&[FLAG, &address.to_string()])
}

/// Runs before `main`, because the `main` of a downstream test binary belongs to the test harness.
#[ctor::ctor(unsafe)]
fn relay_if_asked() {
    let arguments = tableread_os::early_arguments();
    let [_, flag, address] = arguments.as_slice() else { return };
    if flag != FLAG {
        return;
    }
    if let Err(error) = relay(&address.to_string_lossy()) {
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
    let endpoint =
        TcpStream::connect_timeout(&address.parse().map_err(io::Error::other)?, CONNECT_DEADLINE)?;
    endpoint.set_nodelay(true)?;
    let requests = endpoint.try_clone()?;
    std::thread::Builder::new().spawn(move || {
        let _ = forward(io::stdin(), &requests);
        // The endpoint sends the replies that it owes, then closes its half.
        let _ = requests.shutdown(Shutdown::Write);
    })?;
    forward(&endpoint, io::stdout())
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
