//! The scripted model on its own: no agent process, user or tools of the kit.

mod control;
mod entry;
mod journal;
mod reading;
mod view;

use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use bytes::Bytes;
use http::request::Parts;

use self::reading::Reading;
use crate::builtin::BUILTINS;
use crate::check::CheckResult;
use crate::model::server::Server;
use crate::{Error, Outcome, Result};
use tableread_dialect::wire::Outgoing;
use tableread_script::scenario::Script;
use tableread_script::yaml::{FileError, Params, Source};

/// For a model that lives as long as one command or test.
pub const ONE_TEST_TRACE_MIB: usize = 512;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// 0 takes any free one.
    pub port: u16,
    pub trace_mib: usize,
    /// Off where the verdict is ours to give, so that the program under test cannot reset it.
    pub has_control_routes: bool,
}

/// A script that is being served. Dropping it closes the port.
pub struct Served {
    server: Server,
    desk: Arc<Desk>,
}

/// What every connection shares.
struct Desk {
    options: Options,
    /// Replaced whole, so that a request in flight belongs to one script and one trace.
    reading: RwLock<Arc<Reading>>,
}

pub fn read_script(path: &Path, params: Params) -> Result<Script, FileError> {
    let mut source = Source::read(path)?;
    source.params = params;
    Script::parse_served(source, path.parent().unwrap_or(Path::new(".")), &BUILTINS)
}

pub fn parse_script(text: &str, params: Params) -> Result<Script, FileError> {
    let mut source = Source::new("script", text);
    source.params = params;
    Script::parse_served(source, Path::new("."), &BUILTINS)
}

impl Served {
    pub async fn start(script: Script, options: Options) -> Result<Self> {
        let reading = RwLock::new(Arc::new(Reading::new(Arc::new(script), options.trace_mib)));
        let desk = Arc::new(Desk { options, reading });
        let shared = desk.clone();
        let server = Server::start(options.port, move |head, body| std::future::ready(shared.answer(head, body)));
        let server = server.await.map_err(|error| {
            Error::new(
                format!("cannot listen on 127.0.0.1:{}: {error}", options.port),
                "name another port, or none to take any free one.",
            )
        })?;
        Ok(Self { server, desk })
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Judges the requests so far. `client` names their sender, and `exit` is how it ended.
    pub fn outcome(&self, client: &str, exit: Option<CheckResult>) -> Outcome {
        self.desk.reading().outcome(client, exit)
    }
}

impl Desk {
    fn answer(&self, head: Parts, body: Bytes) -> Outgoing {
        if self.options.has_control_routes && head.uri.path().starts_with(control::PREFIX) {
            return control::answer(self, &head, &body);
        }
        self.reading().answer(head, body)
    }

    fn reading(&self) -> Arc<Reading> {
        self.reading.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn begin(&self, script: Arc<Script>) {
        let fresh = Arc::new(Reading::new(script, self.options.trace_mib));
        *self.reading.write().unwrap_or_else(PoisonError::into_inner) = fresh;
    }
}
