use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use crate::Verdict;
use crate::error::Problem;
use crate::serve::{self, ONE_TEST_TRACE_MIB, Options, Served};
use crate::{Error, Outcome, Result};
use tableread_model::{Variable, model_variables};
use tableread_script::scenario::Script;

/// A scripted model on a free loopback port, for code that talks to a vendor's API.
///
/// It has a thread of its own, so it serves sync and async tests alike.
///
/// ```
/// use std::io::{Read, Write};
///
/// let model = tableread::Model::from_yaml("model: {lead: [say: Hello.]}")?;
///
/// // The code under test would use its SDK here.
/// let body = r#"{"model": "any", "messages": [{"role": "user", "content": "Hi"}]}"#;
/// let mut socket = std::net::TcpStream::connect(model.url().trim_start_matches("http://"))?;
/// write!(socket, "POST /v1/chat/completions HTTP/1.0\r\nauthorization: Bearer any\r\n")?;
/// write!(socket, "content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}", body.len())?;
/// let mut reply = String::new();
/// socket.read_to_string(&mut reply)?;
/// assert!(reply.contains("Hello."));
///
/// model.verify();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A model that was never judged is verified when it is dropped, unless the test is already panicking:
///
/// ```should_panic
/// let model = tableread::Model::from_yaml("model: {lead: [say: Never asked for.]}").unwrap();
/// drop(model);
/// ```
#[must_use = "the model stops, and is verified, when it is dropped"]
pub struct Model {
    served: Served,
    url: String,
    was_judged: AtomicBool,
    /// Dropping the sender ends the thread.
    worker: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Model {
    /// Serves a script file.
    ///
    /// ```
    /// let error = tableread::Model::from_file("missing.yaml").unwrap_err();
    /// assert!(error.to_string().contains("cannot read the file"));
    /// ```
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::start(serve::read_script(path.as_ref(), Default::default())?)
    }

    /// Serves a script given as YAML or JSON text.
    pub fn from_yaml(script: &str) -> Result<Self> {
        Self::start(serve::parse_script(script, Default::default())?)
    }

    fn start(script: Script) -> Result<Self> {
        let failed = |error| Error::new(Problem::NoRuntime(error));
        let options = Options { port: 0, trace_mib: ONE_TEST_TRACE_MIB, has_control_routes: false };
        let (report, started) = std::sync::mpsc::channel();
        let (stop, stopped) = oneshot::channel();
        let work = move || match tokio::runtime::Builder::new_current_thread().enable_all().build()
        {
            Ok(runtime) => runtime.block_on(async {
                let _ = report.send(Served::start(script, options));
                let _ = stopped.await;
            }),
            Err(error) => drop(report.send(Err(failed(error)))),
        };
        let thread = thread::Builder::new()
            .name("tableread-model".to_owned())
            .spawn(work)
            .map_err(failed)?;
        let served = started.recv().expect("the thread reports before it ends")?;
        Ok(Self {
            url: served.url(),
            served,
            was_judged: AtomicBool::new(false),
            worker: Some((stop, thread)),
        })
    }

    /// The base URL, `http://127.0.0.1:PORT`. Its routes answer with and without `/v1`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The variables that point a child process's clients at this model and turn their telemetry
    /// off. One of this process that would take a client elsewhere is given an empty value.
    ///
    /// ```no_run
    /// let model = tableread::Model::from_file("tests/weather.yaml")?;
    /// let status = std::process::Command::new("./my-agent").envs(model.env()).status()?;
    /// assert!(status.success());
    /// model.verify();
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn env(&self) -> Vec<(String, String)> {
        let mut variables = Vec::new();
        for Variable { name, value, .. } in model_variables(&self.url) {
            if value.is_some() || std::env::var_os(&name).is_some() {
                variables.push((name, value.unwrap_or_default()));
            }
        }
        variables
    }

    /// Judges the requests so far, whatever the verdict. Dropping the model then verifies nothing.
    ///
    /// ```
    /// let model = tableread::Model::from_yaml("model: {lead: [say: Never asked for.]}")?;
    /// assert_ne!(model.outcome().verdict(), tableread::Verdict::Pass);
    /// # Ok::<(), tableread::Error>(())
    /// ```
    pub fn outcome(&self) -> Outcome {
        self.was_judged.store(true, Ordering::Relaxed);
        Outcome::new(self.served.summary("client", None), Default::default())
    }

    /// Stops the model. Panics with the report on an unplayed step, a refused or unmatched request,
    /// or a broken expectation.
    #[track_caller]
    pub fn verify(mut self) {
        self.stop();
        self.outcome().assert_passed();
    }

    fn stop(&mut self) {
        if let Some((stop, thread)) = self.worker.take() {
            drop(stop);
            thread.join().expect("the runtime catches the panics of its tasks");
        }
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.stop();
        if *self.was_judged.get_mut() {
            return;
        }
        let outcome = self.outcome();
        if !thread::panicking() {
            outcome.assert_passed();
        } else if outcome.verdict() != Verdict::Pass {
            eprintln!("{outcome}");
        }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("url", &self.url).finish_non_exhaustive()
    }
}
