//! The scripted model's HTTP front, on loopback.

mod compression;
mod connections;
mod pieces;

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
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
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

pub use self::compression::decompress;
pub use self::connections::Closer;
use self::connections::Connections;
use self::pieces::Pieces;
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
            let mut connections = Connections::default();
            let (closer, mut closings) = mpsc::unbounded_channel();
            loop {
                tokio::select! {
                    socket = accept(&listener) => {
                        let (handler, closer) = (handler.clone(), Closer(closer.clone()));
                        connections.add(async move { serve(socket, &*handler, closer).await });
                    }
                    Some(closing) = closings.recv() => connections.close_others(closing).await,
                    Some(()) = connections.forget_next_ended() => {}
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

async fn serve(mut socket: TcpStream, handler: &Handler, closer: Closer) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let bad_end = OnceLock::new();
    let service = service_fn(|request| async {
        let outgoing = answer(request, handler, closer.clone()).await;
        if outgoing.end != End::Complete {
            bad_end.get_or_init(|| outgoing.end);
        }
        response(outgoing)
    });
    // A client may close its sending half and still wait for the reply.
    let served = http1::Builder::new()
        .half_close(true)
        .serve_connection(TokioIo::new(&mut socket), service)
        .await;
    match bad_end.get() {
        Some(End::Reset) => socket.set_zero_linger()?,
        // hyper has let go of the socket, which stays open and silent until the client gives up.
        Some(End::Stall) => _ = tokio::io::copy(&mut socket, &mut tokio::io::sink()).await?,
        _ => {}
    }
    served.map_err(io::Error::other)
}

async fn answer(
    request: Request<hyper::body::Incoming>,
    handler: &Handler,
    closer: Closer,
) -> Outgoing {
    let (mut head, body) = request.into_parts();
    head.extensions.insert(closer);
    // Read before routing: closing on unread bytes resets the connection, and the client loses the 404.
    let body = match Limited::new(body, MAX_BODY_MIB << 20).collect().await {
        Ok(body) => decompress(&mut head, body.to_bytes()),
        Err(cause) if cause.is::<LengthLimitError>() => Err(too_large()),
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

fn too_large() -> Outgoing {
    let message = format!("The request body is over {MAX_BODY_MIB} MiB.");
    Outgoing::error(413, "request_too_large", &message)
}

/// Whether the client ended the connection, as opposed to framing its body badly.
fn is_hang_up(error: &dyn Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    matches!(
        cause.map(io::Error::kind),
        Some(io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset)
    )
}

fn response(outgoing: Outgoing) -> io::Result<Response<Either<Full<Bytes>, Pieces>>> {
    let is_silent = outgoing.end == End::Stall && !matches!(outgoing.body, Body::Events(_));
    if is_silent || outgoing.end == End::HangUp {
        // hyper writes nothing for a service that fails.
        return Err(io::ErrorKind::ConnectionAborted.into());
    }
    let (content_type, bytes) = match outgoing.body {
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
    let breaks_off = outgoing.end != End::Complete;
    let body = if breaks_off || !outgoing.cuts.is_empty() {
        Either::Right(Pieces::new(bytes, outgoing.cuts, outgoing.pause, breaks_off))
    } else {
        Either::Left(Full::new(bytes))
    };
    response.body(body).map_err(io::Error::other)
}

#[cfg(test)]
mod tests;
