//! The ports of a play, on the machine's loopback or in a network of the play's own.

use std::io;
use std::net::TcpListener;
use std::sync::LazyLock;

use tableread_model::server::listen;
use tableread_os::{Network, Shortage};

/// Why this system cannot take an agent's network away. `None` if it can.
pub fn offline_refusal() -> Option<&'static str> {
    static REFUSAL: LazyLock<Option<String>> = LazyLock::new(|| {
        let error = Network::make(0).err()?;
        // A passing shortage must stop a play, not give the agent its network back.
        let is_passing = Shortage::behind(&error).is_some() && !is_at_limit(&error);
        (!is_passing).then(|| explained(error).to_string())
    });
    REFUSAL.as_deref()
}

pub async fn listeners(
    count: usize,
    offline: bool,
) -> io::Result<(Option<Network>, Vec<TcpListener>)> {
    if !offline || offline_refusal().is_some() {
        return Ok((None, (0..count).map(|_| listen(0)).collect::<io::Result<_>>()?));
    }
    let made = tokio::task::spawn_blocking(move || Network::make(count)).await?;
    let (network, listeners) = made.map_err(explained)?;
    Ok((Some(network), listeners))
}

/// Linux reports its limit on namespaces as if it were a full disk.
fn is_at_limit(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::StorageFull
}

fn explained(error: io::Error) -> io::Error {
    if is_at_limit(&error) { io::Error::other("it allows no more namespaces") } else { error }
}
