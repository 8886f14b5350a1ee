//! The scripted model's HTTP front, on loopback.

mod split;
mod unfinished;

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{HeaderValue, Request, Response};
use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

use self::split::Split;
use self::unfinished::Unfinished;
use tableread_dialect::wire::{Body, End, Outgoing};

const MAX_BODY_MIB: usize = 64;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// A request's body, or the error to send because it could not be read.
pub type ReadBody = Result<Bytes, Outgoing>;

/// Boxed, so that hyper is compiled once and here, not in each crate that starts a server.
type Handler =
    dyn Fn(Parts, ReadBody) -> Pin<Box<dyn Future<Output = Outgoing> + Send>> + Send + Sync;

/// On loopback. Port 0 takes any free one.
pub fn listen(port: u16) -> io::Result<std::net::TcpListener> {
    std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

/// Dropping it closes the port and every connection, and abandons replies in progress.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    acceptor: JoinHandle<()>,
}

impl Server {
    pub fn start<Fut>(
        listener: std::net::TcpListener,
        handler: impl Fn(Parts, ReadBody) -> Fut + Send + Sync + 'static,
    ) -> io::Result<Self>
    where
        Fut: Future<Output = Outgoing> + Send + 'static,
    {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        Self::listening(listener, Arc::new(move |head, body| Box::pin(handler(head, body))))
    }

    fn listening(listener: TcpListener, handler: Arc<Handler>) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let acceptor = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                tokio::select! {
                    socket = accept(&listener) => {
                        let handler = handler.clone();
                        connections.spawn(async move { serve(socket, &*handler).await });
                    }
                    Some(_) = connections.join_next() => {}
                }
            }
        });
        Ok(Self { address, acceptor })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.acceptor.abort();
    }
}

/// It outlasts errors, such as a passing lack of descriptors.
async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((socket, _)) => return socket,
            Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
        }
    }
}

async fn serve(mut socket: TcpStream, handler: &Handler) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let must_reset = AtomicBool::new(false);
    let service = service_fn(|request| async {
        let outgoing = answer(request, handler).await;
        must_reset.store(outgoing.end == End::Reset, Ordering::Relaxed);
        response(outgoing).await
    });
    let served = http1::Builder::new().serve_connection(TokioIo::new(&mut socket), service).await;
    if must_reset.load(Ordering::Relaxed) {
        socket.set_zero_linger()?;
    }
    served.map_err(io::Error::other)
}

async fn answer(request: Request<hyper::body::Incoming>, handler: &Handler) -> Outgoing {
    let (head, body) = request.into_parts();
    // Read before routing: closing on unread bytes resets the connection, and the client loses the 404.
    let body = match Limited::new(body, MAX_BODY_MIB << 20).collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(cause) if cause.is::<LengthLimitError>() => Err(Outgoing::error(
            413,
            "request_too_large",
            &format!("The request body is over {MAX_BODY_MIB} MiB."),
        )),
        Err(cause) => {
            let message = format!("The request body broke off: {cause}");
            let outgoing = Outgoing::error(400, "invalid_request_error", &message);
            // A cancel may abort a request at any byte, and no service would act on the part it got.
            if is_hang_up(&*cause) {
                return outgoing;
            }
            Err(outgoing)
        }
    };
    handler(head, body).await
}

/// Whether the client ended the connection, as opposed to framing its body badly.
fn is_hang_up(error: &dyn Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    matches!(
        cause.map(io::Error::kind),
        Some(io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset)
    )
}

type Sent = Either<Full<Bytes>, Either<Split, Unfinished>>;

async fn response(outgoing: Outgoing) -> io::Result<Response<Sent>> {
    let (content_type, bytes) = match outgoing.body {
        Body::Json(_) if outgoing.end == End::Stall => std::future::pending().await,
        Body::Json(json) => (const { HeaderValue::from_static("application/json") }, json),
        Body::Html(page) => (const { HeaderValue::from_static("text/html") }, page),
        Body::Events(events) => {
            (const { HeaderValue::from_static("text/event-stream; charset=utf-8") }, events)
        }
    };
    let mut response =
        Response::builder().status(outgoing.status).header(CONTENT_TYPE, content_type);
    for (name, value) in outgoing.headers {
        response = response.header(name, value);
    }
    let body = match outgoing.end {
        End::Complete if outgoing.is_split => Either::Right(Either::Left(Split::new(&bytes))),
        End::Complete => Either::Left(Full::new(bytes)),
        End::Stall => Either::Right(Either::Right(Unfinished::stalling(bytes))),
        End::Close | End::Reset => Either::Right(Either::Right(Unfinished::failing(bytes))),
        // hyper closes the connection of a service that fails.
        End::HangUp => return Err(io::ErrorKind::ConnectionAborted.into()),
    };
    response.body(body).map_err(io::Error::other)
}

#[cfg(test)]
mod tests;
