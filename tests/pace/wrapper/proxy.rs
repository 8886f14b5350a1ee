//! Runs an agent with a proxy between it and the scripted model.

use std::env;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::thread;

use super::helpers::HelperStarts;
use super::reset::reset_on_close;
use super::{Result, http, latency};
use crate::channel::{Channel, Slowdown};

const BASE_URL: &str = "ANTHROPIC_BASE_URL";

struct Proxy {
    model: SocketAddr,
    slowdown: Slowdown,
    helpers: Mutex<HelperStarts>,
    /// All connections share one queue, so that late messages keep their order across them.
    late: latency::Sender<(Arc<Connection>, Message)>,
}

struct Connection {
    agent: TcpStream,
    model: Mutex<ModelSide>,
}

enum ModelSide {
    /// The kit must not learn of a late request from an early connection.
    NotYetOpen,
    Open(Arc<TcpStream>),
    AgentHungUp,
}

enum Message {
    Request(Vec<u8>),
    ReplyPart(Vec<u8>),
    ModelClosed,
    ModelReset,
}

pub fn run(mut agent: Command, slowdown: Slowdown) -> Result<ExitStatus> {
    let url = env::var(BASE_URL).map_err(|error| format!("{BASE_URL}: {error}"))?;
    let (model, path) =
        split_url(&url).ok_or_else(|| format!("{url} is not plain HTTP to a loopback address"))?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    agent.env(BASE_URL, format!("http://{}{path}", listener.local_addr()?));

    let (late, arrivals) = latency::queue();
    let proxy = Arc::new(Proxy { model, slowdown, helpers: Mutex::default(), late });
    let deliverer = proxy.clone();
    thread::spawn(move || {
        for (connection, message) in arrivals {
            deliverer.deliver(&connection, message);
        }
    });
    thread::spawn(move || {
        for socket in listener.incoming() {
            let (proxy, socket) = (proxy.clone(), socket.expect("the proxy can accept"));
            thread::spawn(move || proxy.read_requests(socket));
        }
    });
    Ok(agent.status()?)
}

fn split_url(url: &str) -> Option<(SocketAddr, &str)> {
    let rest = url.strip_prefix("http://")?;
    let (address, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let address: SocketAddr = address.parse().ok()?;
    address.ip().is_loopback().then_some((address, path))
}

impl Proxy {
    fn read_requests(self: &Arc<Self>, agent: TcpStream) {
        let _ = agent.set_nodelay(true);
        let connection = Arc::new(Connection { agent, model: Mutex::new(ModelSide::NotYetOpen) });
        let mut source = BufReader::new(&connection.agent);
        while let Some(request) = http::read_request(&mut source, &self.model.to_string()) {
            let is_late = self.is_late(&request.body);
            let bytes = [request.head.into_bytes(), request.body].concat();
            self.pass_on(&connection, Message::Request(bytes), is_late);
        }
        let mut side = connection.model.lock().unwrap();
        if let ModelSide::Open(model) = &*side {
            let _ = model.shutdown(Shutdown::Both);
        }
        *side = ModelSide::AgentHungUp;
    }

    fn is_late(&self, body: &[u8]) -> bool {
        match self.slowdown.channel {
            Channel::FirstHelper => self.helpers.lock().unwrap().observe(body) == Some(1),
            Channel::SecondHelper => self.helpers.lock().unwrap().observe(body) == Some(2),
            channel => channel == Channel::ModelRequests,
        }
    }

    fn read_replies(self: &Arc<Self>, connection: &Arc<Connection>, mut model: &TcpStream) {
        let is_late = self.slowdown.channel == Channel::ModelReplies;
        let mut buffer = [0; 16 * 1024];
        let ending = loop {
            match model.read(&mut buffer) {
                Ok(0) => break Message::ModelClosed,
                Ok(length) => {
                    self.pass_on(connection, Message::ReplyPart(buffer[..length].into()), is_late);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(_) => break Message::ModelReset,
            }
        };
        self.pass_on(connection, ending, is_late);
    }

    fn pass_on(self: &Arc<Self>, connection: &Arc<Connection>, message: Message, is_late: bool) {
        if is_late {
            self.late.send(self.slowdown.delay, (connection.clone(), message));
        } else {
            self.deliver(connection, message);
        }
    }

    fn deliver(self: &Arc<Self>, connection: &Arc<Connection>, message: Message) {
        let mut agent = &connection.agent;
        // A write fails when its socket has ended, which that socket's reader sees and passes on.
        let _ = match message {
            Message::Request(bytes) => self.send_request(connection, &bytes),
            Message::ReplyPart(bytes) => agent.write_all(&bytes),
            Message::ModelClosed => agent.shutdown(Shutdown::Write),
            Message::ModelReset => reset(agent),
        };
    }

    fn send_request(
        self: &Arc<Self>,
        connection: &Arc<Connection>,
        bytes: &[u8],
    ) -> io::Result<()> {
        let mut side = connection.model.lock().unwrap();
        if let ModelSide::NotYetOpen = *side {
            let Ok(model) = TcpStream::connect(self.model) else { return reset(&connection.agent) };
            let _ = model.set_nodelay(true);
            let model = Arc::new(model);
            *side = ModelSide::Open(model.clone());
            let (proxy, connection) = (self.clone(), connection.clone());
            thread::spawn(move || proxy.read_replies(&connection, &model));
        }
        if let ModelSide::Open(model) = &*side {
            model.as_ref().write_all(bytes)?;
        }
        Ok(())
    }
}

/// The reset leaves when the last holder drops the socket, so this also wakes its reader.
fn reset(agent: &TcpStream) -> io::Result<()> {
    reset_on_close(agent)?;
    agent.shutdown(Shutdown::Read)
}
