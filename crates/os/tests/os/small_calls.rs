//! The calls that have nothing to do with trees.

use tableread_os::{early_arguments, open_file_limit, shut_down_handle};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};

use crate::support::{in_time, next_line, shell};

#[tokio::test]
async fn the_handle_shuts_down_the_original_socket() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let (mut server, _) = listener.accept().await.unwrap();
    shut_down_handle(&client).unwrap().shutdown(std::net::Shutdown::Both).unwrap();
    assert_eq!(in_time(server.read(&mut [0])).await.unwrap(), 0);
}

#[tokio::test]
async fn the_file_limit_is_the_shells() {
    let (_tree, mut pipes) = shell("ulimit -Sn").await;
    assert_eq!(next_line(&mut pipes.stdout).await.parse().unwrap_or(u64::MAX), open_file_limit());
}

#[test]
fn early_arguments_are_the_arguments() {
    assert_eq!(early_arguments(), std::env::args_os().collect::<Vec<_>>());
}
