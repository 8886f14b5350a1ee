//! As much HTTP/1.1 as it takes to tell where a request ends.

use std::io::BufRead;

pub struct Request {
    pub head: String,
    pub body: Vec<u8>,
}

/// The next whole request, or `None` if the sender has hung up. Its `host` header becomes `host`,
/// which is what the agent would have sent without the proxy.
pub fn read_request(source: &mut impl BufRead, host: &str) -> Option<Request> {
    let mut head = String::new();
    let mut length = 0;
    while !head.ends_with("\r\n\r\n") {
        let mut line = String::new();
        if source.read_line(&mut line).ok()? == 0 {
            return None;
        }
        if let Some((name, value)) = line.split_once(':') {
            match name.to_ascii_lowercase().as_str() {
                "host" => line = format!("{name}: {host}\r\n"),
                "content-length" => length = value.trim().parse().expect("a length is a number"),
                "transfer-encoding" => panic!("the wrapper cannot relay a chunked request"),
                _ => {}
            }
        }
        head.push_str(&line);
    }
    let mut body = vec![0; length];
    source.read_exact(&mut body).ok()?;
    Some(Request { head, body })
}
