use std::time::Duration;

use rstest::rstest;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

use super::*;

const DEADLINE: Duration = Duration::from_secs(30);

async fn send(server: &Server, body: &[u8]) -> TcpStream {
    let mut socket =
        TcpStream::connect(server.url().strip_prefix("http://").unwrap()).await.unwrap();
    let head =
        format!("POST / HTTP/1.1\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
    socket.write_all(head.as_bytes()).await.unwrap();
    socket.write_all(body).await.unwrap();
    socket
}

/// What came, and the error that ended it if any.
async fn receive(mut socket: TcpStream) -> (String, Option<io::ErrorKind>) {
    let mut bytes = Vec::new();
    let read = timeout(DEADLINE, socket.read_to_end(&mut bytes)).await.unwrap();
    (String::from_utf8(bytes).unwrap(), read.err().map(|error| error.kind()))
}

fn events(end: End) -> Outgoing {
    let headers = vec![(http::header::RETRY_AFTER, 7.into())];
    Outgoing { end, headers, ..Outgoing::new(200, Body::Events("data: 1\n\n".into())) }
}

#[rstest]
#[case(64 << 20, 200, "67108864")]
#[case((64 << 20) + 1, 413, "request_too_large")]
#[tokio::test]
async fn a_body_has_a_limit(#[case] size: usize, #[case] status: u16, #[case] fragment: &str) {
    let server = Server::start(listen(0).unwrap(), |_, body: ReadBody| async move {
        body.map_or_else(|error| error, |body| Outgoing::json(200, &body.len()))
    })
    .unwrap();
    let (text, _) = receive(send(&server, &vec![b' '; size]).await).await;
    assert!(text.starts_with(&format!("HTTP/1.1 {status}")), "{text}");
    assert!(text.contains("content-type: application/json") && text.contains(fragment), "{text}");
}

#[rstest]
#[case(End::Complete, "\r\n\r\ndata: 1\n\n", None)]
#[case(End::Close, "data: 1\n\n\r\n", None)]
#[case(End::Reset, "data: 1\n\n\r\n", Some(io::ErrorKind::ConnectionReset))]
#[tokio::test]
async fn the_body_arrives_before_its_end(
    #[case] end: End,
    #[case] tail: &str,
    #[case] error: Option<io::ErrorKind>,
) {
    let server = Server::start(listen(0).unwrap(), move |_, _| async move { events(end) }).unwrap();
    let (text, ended_by) = receive(send(&server, b"{}").await).await;
    assert!(
        text.contains("text/event-stream")
            && text.contains("retry-after: 7")
            && text.ends_with(tail),
        "{text}"
    );
    assert_eq!(ended_by, error);
}

#[tokio::test]
async fn dropping_the_server_closes_a_waiting_connection() {
    let outgoing = Outgoing { end: End::Stall, ..Outgoing::json(200, &1) };
    let (arrived, mut arrivals) = tokio::sync::mpsc::unbounded_channel();
    let handler = move |_, _| {
        arrived.send(()).unwrap();
        std::future::ready(outgoing.clone())
    };
    let server = Server::start(listen(0).unwrap(), handler).unwrap();
    let socket = send(&server, b"{}").await;
    timeout(DEADLINE, arrivals.recv()).await.unwrap().unwrap();
    drop(server);
    assert_eq!(receive(socket).await, (String::new(), None));
}

#[tokio::test]
async fn a_hang_up_sends_nothing() {
    let server = Server::start(listen(0).unwrap(), |_, _| async { events(End::HangUp) }).unwrap();
    assert_eq!(receive(send(&server, b"{}").await).await, (String::new(), None));
}

#[rstest]
#[case::closed(false)]
#[case::reset(true)]
#[tokio::test]
async fn a_request_that_is_given_up_reaches_no_handler(#[case] resets: bool) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let socket = accept(&listener).await;
    let giving_up = async move {
        let head = b"POST / HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: 9\r\n\r\n";
        client.write_all(head).await.unwrap();
        // The server sends this once it reads the body.
        client.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
        if resets {
            client.set_zero_linger().unwrap();
        }
    };
    let closer = Closer(mpsc::unbounded_channel().0);
    let serving = serve(socket, &|_, body| panic!("the handler got {body:?}"), closer);
    let (_, ()) = timeout(DEADLINE, async { tokio::join!(serving, giving_up) }).await.unwrap();
}
