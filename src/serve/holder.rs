//! Which test may use a standing server, and which test a request says that it comes from.

use std::sync::Arc;

use http::Uri;
use http::request::Parts;
use serde::Deserialize;
use tableread_dialect::wire::keys_in;
use tableread_model::DUMMY_KEY;

/// The server's URL followed by this and a name is the URL of one test.
const URL_MARK: &str = "/_test/";
/// The dummy key followed by this and a name is the key of one test.
const KEY_MARK: &str = ".of-";
/// Holds a name, and after a space any title by which people know the test.
const HEADER: &str = "tableread-test";

/// Fit for a URL, a header and a key.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct TestName(Arc<str>);

impl TryFrom<String> for TestName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if name.is_empty() || !name.bytes().all(is_allowed) {
            return Err("A test's name consists of ASCII letters, digits, `-` and `_`");
        }
        Ok(Self(name.into()))
    }
}

#[derive(Debug, Clone)]
pub enum Holder {
    /// No harness has handed the model over, so connections are kept alive.
    NeverSet,
    Nobody,
    Test(TestName),
}

impl Holder {
    fn is(&self, name: &str) -> bool {
        matches!(self, Self::Test(TestName(holder)) if **holder == *name)
    }

    /// Why the request is refused, if it names any test but this one.
    pub fn refusal(&self, head: &Parts, name_in_url: Option<&str>) -> Option<String> {
        for value in head.headers.get_all(HEADER) {
            let value = String::from_utf8_lossy(value.as_bytes());
            let (name, title) = value.split_once(' ').unwrap_or((&value, &value));
            if !self.is(name) {
                return Some(format!(
                    "tableread refused a request from \"{title}\", which has ended or does not take the `model` fixture. \
                     Work that serves several tests must start outside any one of them."
                ));
            }
        }
        if name_in_url.is_some_and(|name| !self.is(name)) {
            return Some(
                "tableread refused a request to the URL of a test that has ended or does not take the `model` fixture. \
                 A client or process that serves several tests must be made outside any one of them."
                    .to_owned(),
            );
        }
        let mut names_in_keys =
            keys_in(head).filter_map(|key| key.strip_prefix(DUMMY_KEY)?.strip_prefix(KEY_MARK));
        if names_in_keys.any(|name| !self.is(name)) {
            return Some(
                "tableread refused a request from a process that another test started.".to_owned(),
            );
        }
        None
    }
}

pub fn url_of_test(server_url: &str, name: &str) -> String {
    format!("{server_url}{URL_MARK}{name}")
}

/// Takes `/_test/NAME` off the front of the path, so that routes and traces never see it.
pub fn take_name_from_url(head: &mut Parts) -> Option<String> {
    let target = head.uri.path_and_query()?.as_str().strip_prefix(URL_MARK)?;
    let (name, rest) = target.split_at(target.find(['/', '?']).unwrap_or(target.len()));
    let name = name.to_owned();
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    head.uri = Uri::try_from(format!("/{rest}")).ok()?;
    Some(name)
}
