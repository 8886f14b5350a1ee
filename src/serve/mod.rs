//! The scripted model on its own: no agent process, user or tools of the kit.

mod control;
mod holder;
mod view;

use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use http::HeaderValue;
use http::header::CONNECTION;
use http::request::Parts;
use tableread_check::{Case, CheckResult, Setting};
use tableread_dialect::wire::{End, Outgoing};
use tableread_model::server::{ReadBody, Server, listen};
use tableread_report::{Subject, Summary, Tally};
use tableread_runner::served::ServedPlay;
use tableread_runner::wrapper;
use tableread_script::manifest::Manifest;
use tableread_script::scenario::Script;
use tableread_script::yaml::{FileError, Params, Source};

use self::holder::Holder;
use crate::builtin::BUILTINS;
use crate::error::Problem;
use crate::{Error, Result};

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
    shared: Arc<Shared>,
}

/// What every connection shares.
struct Shared {
    options: Options,
    url: String,
    /// Replaced whole, so that a request in flight belongs to one script and one trace.
    loaded: RwLock<Loaded>,
    holder: RwLock<Holder>,
}

/// A script, and its play from its loading to the next reset.
#[derive(Clone)]
struct Loaded {
    script: Arc<Script>,
    play: Arc<ServedPlay>,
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
    /// Needs a runtime.
    pub fn start(script: Script, options: Options) -> Result<Self> {
        let failed = |cause| Error::new(Problem::CannotListen { port: options.port, cause });
        let listener = listen(options.port).map_err(failed)?;
        let shared = Arc::new(Shared {
            options,
            url: format!("http://{}", listener.local_addr().map_err(failed)?),
            loaded: RwLock::new(Loaded::new(Arc::new(script), options)),
            holder: RwLock::new(Holder::NeverSet),
        });
        let for_server = shared.clone();
        let answer = move |head, body| for_server.clone().answer(head, body);
        let server = Server::start(listener, answer).map_err(failed)?;
        Ok(Self { server, shared })
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Judges the requests so far. `client` names their sender, and `exit` is how it ended.
    pub fn summary(&self, client: &str, exit: Option<CheckResult>) -> Summary {
        self.shared.loaded().summary(client, exit)
    }
}

impl Shared {
    async fn answer(self: Arc<Self>, head: Parts, body: ReadBody) -> Outgoing {
        if !self.options.has_control_routes {
            return self.loaded().play.answer(head, body).await;
        }
        let mut outgoing = self.answer_standing(head, body).await;
        // A hand-over closes connections, and a client that kept one would race with that. A reply
        // that breaks off must not say `close`, or Node's `fetch` takes it for a whole one.
        if !matches!(self.holder(), Holder::NeverSet) && outgoing.end == End::Complete {
            outgoing.headers.push((CONNECTION, HeaderValue::from_static("close")));
        }
        outgoing
    }

    async fn answer_standing(&self, mut head: Parts, body: ReadBody) -> Outgoing {
        let test = holder::take_name_from_url(&mut head);
        if let Some(message) = self.holder().refusal(&head, test.as_deref()) {
            return Outgoing::error(400, "invalid_request_error", &message);
        }
        if !head.uri.path().starts_with(control::PREFIX) || wrapper::is_route(&head) {
            return self.loaded().play.answer(head, body).await;
        }
        match body {
            Ok(body) => control::answer(self, &head, &body, test.as_deref()).await,
            Err(unread) => unread,
        }
    }

    fn holder(&self) -> Holder {
        self.holder.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set_holder(&self, holder: Holder) {
        *self.holder.write().unwrap_or_else(PoisonError::into_inner) = holder;
    }

    fn loaded(&self) -> Loaded {
        self.loaded.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn begin(&self, script: Arc<Script>) {
        let fresh = Loaded::new(script, self.options);
        *self.loaded.write().unwrap_or_else(PoisonError::into_inner) = fresh;
    }
}

impl Loaded {
    fn new(script: Arc<Script>, options: Options) -> Self {
        Self {
            play: ServedPlay::start(
                script.plays[0].clone(),
                options.trace_mib.saturating_mul(1 << 20),
            ),
            script,
        }
    }

    fn summary(&self, client: &str, exit: Option<CheckResult>) -> Summary {
        let mut manifest = Manifest::default();
        client.clone_into(&mut manifest.name);
        let subject = Subject {
            script: self.script.clone(),
            manifest: Arc::new(manifest),
            setting: Setting::Served,
            runs: 1,
            keeps_traces: false,
            draws_timelines: false,
        };
        let trace = self.play.trace_so_far();
        let case = Case {
            play: &self.script.plays[0],
            manifest: &subject.manifest,
            trace: &trace,
            setting: subject.setting,
        };
        let mut tally = Tally::new(subject.clone());
        let slot = tally.next_play();
        tally.add(subject.judge(slot, &case, Vec::from_iter(exit)));
        tally.take_summary().expect("its one play is counted")
    }
}
