//! What every request of a conversation keeps.

use crate::{Case, Finding, Shortfall};

pub fn instructions(_case: &Case) -> Finding {
    Err(Shortfall::unproven("this monitor has no rule"))
}

pub fn tools_stay(_case: &Case) -> Finding {
    Err(Shortfall::unproven("this monitor has no rule"))
}

pub fn request_stays(_case: &Case) -> Finding {
    Err(Shortfall::unproven("this monitor has no rule"))
}

pub fn steady_prefix(_case: &Case) -> Finding {
    Err(Shortfall::unproven("this monitor has no rule"))
}
