//! The agent's sessions: making, reopening, listing, closing and deleting them.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
    time::SystemTime,
};

use futures::future::{join_all, ready};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    gate::Gate,
    mcp::{Server, Servers},
    model::{Call, Message, Model},
    modes::Mode,
    rpc::{Error, Peer},
    safeguards::{Safeguards, Turn, Work},
    session::Session,
    settings::Settings,
    shared::Shared,
    store::{Saved, Store},
    user::User,
};

const PAGE: usize = 2;

#[derive(Clone, Copy)]
pub struct Rules {
    /// An id that no stored session has, given how many this process has made.
    pub new_id: fn(made: u64) -> String,
    /// Whether a session is saved at such a moment.
    pub saves_at: fn(Moment) -> bool,
    /// A session comes back as it was saved, and one that was not saved does not.
    pub restore: fn(anyhow::Result<Saved>) -> anyhow::Result<Saved>,
    /// Nothing runs until the next prompt.
    pub after_reopening: fn(Rc<Session>) -> Work<'static, ()>,
    /// The updates that the user is shown again.
    pub replay: fn(Reopening, shown: Vec<Value>) -> Vec<Value>,
    /// Whether a session of one folder is listed for another.
    pub is_listed: fn(own: &Path, wanted: &Path) -> bool,
    /// Where the page starts that follows the one which ended before this index.
    pub next_page: fn(usize) -> usize,
    pub deletes: bool,
    /// Whether a close that names one session is for another.
    pub is_close_for: fn(named: &str, session: &str) -> bool,
    /// A close ends the session's turn, and then its servers.
    pub close: fn(Rc<Session>) -> Work<'static, ()>,
    /// Whether a request that names one session is for another.
    pub is_request_for: fn(named: &str, session: &str) -> bool,
    /// A prompt that arrives during a turn waits for that turn to end.
    pub take_turn: fn(Rc<Session>, Message) -> Turn,
    /// The id under which a session's updates go out.
    pub addressee: fn(own: &str) -> String,
    pub set_mode: fn(&User, Mode),
    /// Only the user ends the read-only mode.
    pub accepts_plan: for<'a> fn(&'a User, &'a Call) -> Work<'a, bool>,
    /// Whether a mode rules out a call.
    pub mode_forbids: fn(Mode, &Gate, &Call, only_reads: bool) -> bool,
    /// The same tools in every mode keep the prompt cache warm.
    pub offers_what_is_forbidden: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            new_id: |made| {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                format!("session-{made}-{:x}", now.as_nanos())
            },
            saves_at: |_| true,
            restore: |saved| saved,
            after_reopening: |_| Box::pin(ready(())),
            replay: |how, shown| if how == Reopening::Load { shown } else { Vec::new() },
            is_listed: |own, wanted| own == wanted,
            next_page: |end| end,
            deletes: true,
            is_close_for: |named, session| named == session,
            close: |session| {
                session.cancel();
                Box::pin(async move { session.close().await })
            },
            is_request_for: |named, session| named == session,
            take_turn: |session, prompt| Box::pin(session.take_turn(prompt)),
            addressee: str::to_owned,
            set_mode: User::set_mode,
            accepts_plan: |user, call| Box::pin(user.allows(call)),
            mode_forbids: |mode, _, _, only_reads| mode == Mode::Plan && !only_reads,
            offers_what_is_forbidden: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// Before a model request, and before the calls of a reply run.
    Step,
    /// When it is new, and after a turn or a change of mode.
    Rest,
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reopening {
    Load,
    Resume,
}

/// The params of a request that makes or reopens a session.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Surroundings {
    cwd: PathBuf,
    #[serde(default)]
    mcp_servers: Vec<Server>,
}

pub struct Sessions {
    pub model: Model,
    pub settings: Settings,
    pub safeguards: Safeguards,
    pub client: Rc<Peer>,
    /// Without one, a session ends with the process.
    pub store: Option<Store>,
    pub open: RefCell<HashMap<String, Rc<Session>>>,
    pub made: Cell<u64>,
}

impl Sessions {
    pub fn find(&self, id: &str) -> Result<Rc<Session>, Error> {
        let open = self.open.borrow();
        let found = open.get(id).or_else(|| {
            let mut others = open.iter();
            Some(others.find(|(other, _)| (self.safeguards.sessions.is_request_for)(id, other))?.1)
        });
        found.cloned().ok_or_else(|| Error::invalid_params(format!("no session is called {id}")))
    }

    pub fn cancel(&self, named: &str) {
        for (id, session) in self.open.borrow().iter() {
            if (self.safeguards.is_cancel_for)(named, id) {
                session.cancel();
            }
        }
    }

    pub async fn make(&self, surroundings: Surroundings) -> Result<Rc<Session>, Error> {
        self.made.set(self.made.get() + 1);
        let id = match self.store {
            Some(_) => (self.safeguards.sessions.new_id)(self.made.get()),
            None => format!("session-{}", self.made.get()),
        };
        let session = self.start(&id, surroundings, Saved::default()).await?;
        session.save_if_idle(Moment::Rest);
        Ok(session)
    }

    pub async fn reopen(
        &self,
        id: &str,
        surroundings: Surroundings,
        how: Reopening,
    ) -> Result<Rc<Session>, Error> {
        let rules = &self.safeguards.sessions;
        // A client may load a session that is open, as when its window is opened again.
        self.close(id).await;
        let saved = (rules.restore)(self.store()?.load(id)).map_err(Error::invalid_params)?;
        let replay = (rules.replay)(how, saved.user.shown.clone());
        let session = self.start(id, surroundings, saved).await?;
        replay.into_iter().for_each(|update| session.user().send(update));
        (rules.after_reopening)(session.clone()).await;
        Ok(session)
    }

    pub async fn close(&self, named: &str) {
        let rules = &self.safeguards.sessions;
        let closed = Vec::from_iter(
            self.open.borrow_mut().extract_if(|id, _| (rules.is_close_for)(named, id)),
        );
        join_all(closed.into_iter().map(|(_, session)| (rules.close)(session))).await;
    }

    pub async fn close_all(&self) {
        join_all(self.open.take().values().map(|session| session.close())).await;
    }

    pub async fn delete(&self, id: &str) -> Result<(), Error> {
        self.close(id).await;
        if self.safeguards.sessions.deletes {
            self.store()?.delete(id).map_err(Error::internal)?;
        }
        Ok(())
    }

    pub fn list(&self, cwd: Option<&Path>, cursor: Option<&str>) -> Result<Value, Error> {
        let (store, rules) = (self.store()?, &self.safeguards.sessions);
        let start: usize = cursor.unwrap_or("0").parse().map_err(Error::invalid_params)?;
        let mut all = Vec::new();
        for id in store.ids() {
            let own = store.load(&id).map_err(Error::internal)?.cwd;
            if cwd.is_none_or(|wanted| (rules.is_listed)(&own, wanted)) {
                all.push(json!({"sessionId": id, "cwd": own}));
            }
        }
        let mut page = json!({"sessions": Vec::from_iter(all.iter().skip(start).take(PAGE))});
        if start.saturating_add(PAGE) < all.len() {
            page["nextCursor"] = (rules.next_page)(start + PAGE).to_string().into();
        }
        Ok(page)
    }

    async fn start(
        &self,
        id: &str,
        surroundings: Surroundings,
        saved: Saved,
    ) -> Result<Rc<Session>, Error> {
        let user = User::new(self.client.clone(), id.to_owned(), self.safeguards, saved.user);
        let servers = Servers { cwd: surroundings.cwd, list: surroundings.mcp_servers };
        let shared =
            Shared::open(user, servers, self.model.clone(), self.settings, self.safeguards).await;
        let session = Rc::new(Session::new(
            shared.map_err(Error::internal)?,
            saved.history,
            self.store.clone(),
        ));
        session.gate.set_tainted(saved.is_tainted);
        self.open.borrow_mut().insert(id.to_owned(), session.clone());
        Ok(session)
    }

    fn store(&self) -> Result<&Store, Error> {
        self.store
            .as_ref()
            .ok_or_else(|| Error::invalid_params("sessions are not stored without --store"))
    }
}
