//! Why a service refuses a request.

use std::collections::BTreeMap;

#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Stable, such as `anthropic/orphan-result`.
    pub id: &'static str,
    pub status: u16,
    /// The service's name for this kind of error.
    pub error_type: &'static str,
    pub code: Option<&'static str>,
    /// What is refused, in Markdown.
    pub condition: &'static str,
    /// Where the service is documented or seen to apply it.
    pub source: &'static str,
    pub enforcement: Enforcement,
    /// Only the service that wrote a history can apply it: it checks signatures or stored items.
    pub(crate) is_for_author: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enforcement {
    /// No switch helps, since the request cannot be read.
    Always,
    On,
    /// Reports disagree, so a script must ask for it.
    Off,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub rule: &'static Rule,
    /// In the service's words where they are known, since agents match on them.
    pub message: String,
    /// The field at fault, for dialects that name it.
    pub param: Option<String>,
    /// The rule's own, unless it has several.
    pub code: Option<&'static str>,
}

/// An error before a dialect gives it its shape.
#[derive(Debug, Clone, Copy)]
pub struct ApiError<'a> {
    pub status: u16,
    pub error_type: &'a str,
    pub code: Option<&'a str>,
    pub param: Option<&'a str>,
    pub message: &'a str,
}

/// The rules that a script has turned on or off, by id.
#[derive(Debug, Clone, Default)]
pub struct Switches(pub BTreeMap<String, bool>);

impl Rule {
    pub(super) const fn invalid_request(
        id: &'static str,
        condition: &'static str,
        source: &'static str,
    ) -> Self {
        let error_type = "invalid_request_error";
        Self {
            id,
            status: 400,
            error_type,
            code: None,
            condition,
            source,
            enforcement: Enforcement::On,
            is_for_author: false,
        }
    }

    pub(super) const fn with_status(self, status: u16, error_type: &'static str) -> Self {
        Self { status, error_type, ..self }
    }

    pub(super) const fn with_code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    pub(super) const fn always(self) -> Self {
        Self { enforcement: Enforcement::Always, ..self }
    }

    pub(super) const fn disputed(self) -> Self {
        Self { enforcement: Enforcement::Off, ..self }
    }

    pub(super) const fn for_author(self) -> Self {
        Self { is_for_author: true, ..self }
    }

    pub(super) fn refusal(&'static self, message: impl Into<String>) -> Refusal {
        Refusal { rule: self, message: message.into(), param: None, code: self.code }
    }
}

impl Refusal {
    pub(super) fn at(self, param: impl Into<String>) -> Self {
        Self { param: Some(param.into()), ..self }
    }

    pub(super) fn error(&self) -> ApiError<'_> {
        let Rule { status, error_type, .. } = *self.rule;
        ApiError {
            status,
            error_type,
            code: self.code,
            param: self.param.as_deref(),
            message: &self.message,
        }
    }
}

impl<'a> ApiError<'a> {
    pub fn new(status: u16, error_type: &'a str, message: &'a str) -> Self {
        Self { status, error_type, code: None, param: None, message }
    }
}

impl Switches {
    pub fn is_on(&self, rule: &Rule) -> bool {
        match rule.enforcement {
            Enforcement::Always => true,
            default => self.0.get(rule.id).copied().unwrap_or(default == Enforcement::On),
        }
    }

    /// Fails unless the broken rule is off.
    pub fn enforce(&self, refusal: Refusal) -> Result<(), Refusal> {
        if self.is_on(refusal.rule) { Err(refusal) } else { Ok(()) }
    }
}
