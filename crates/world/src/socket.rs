//! Serves HTTP on one socket, which a scripted fault can hang up.

use std::convert::Infallible;
use std::io;

use http::{Request, Response};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::Service;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use crate::endpoint::HangUp;

/// Any web page can have a browser post to loopback, so only these origins may.
pub const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub async fn serve_socket<S, B>(socket: TcpStream, service: S, hung_up: HangUp) -> io::Result<()>
where
    S: Service<Request<Incoming>, Response = Response<B>, Error = io::Error>,
    B: Body<Error = Infallible> + 'static,
{
    socket.set_nodelay(true)?;
    let serving = http1::Builder::new().serve_connection(TokioIo::new(socket), service);
    tokio::select! {
        // Before the server can answer the open call.
        biased;
        () = hung_up.cancelled() => Ok(()),
        served = serving => served.map_err(io::Error::other),
    }
}
