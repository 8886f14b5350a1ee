//! What a program gets of the kit's own environment: what programs need, and what the user names.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::LazyLock;

use tableread_script::manifest::PassEnv;

/// The key of a real service. It is the kit's alone, so no pattern passes it on.
pub const KEY_VARIABLE: &str = "TABLEREAD_LIVE_KEY";
static NEEDED: LazyLock<Vec<PassEnv>> = LazyLock::new(|| {
    let lines = include_str!("needed.txt").lines().filter(|line| !line.starts_with('#'));
    let names = lines.flat_map(str::split_whitespace);
    names.map(|name| name.parse().expect("the list holds only names")).collect()
});
/// A shell keeps these for itself, so nobody misses them.
const OF_THE_SHELL: [&str; 4] = ["OLDPWD", "PWD", "SHLVL", "_"];

type Variables = BTreeMap<OsString, OsString>;

/// The kit's variables, by what becomes of them.
#[derive(Default)]
pub struct Environment {
    needed: Variables,
    /// Passed on because the user said so. They may be secrets.
    pub named: Variables,
    pub withheld: Variables,
}

impl Environment {
    pub fn current(pass_env: &[PassEnv]) -> Self {
        Self::sort(std::env::vars_os(), pass_env)
    }

    fn sort(variables: impl Iterator<Item = (OsString, OsString)>, pass_env: &[PassEnv]) -> Self {
        let mut sorted = Self::default();
        for (name, value) in variables {
            let text = name.to_string_lossy();
            let has_login = is_address_with_login(&text, &value.to_string_lossy());
            let kind = if NEEDED.iter().any(|needed| needed.fits(&text)) && !has_login {
                &mut sorted.needed
            } else if OF_THE_SHELL.contains(&&*text) {
                continue;
            } else if text != KEY_VARIABLE && pass_env.iter().any(|pattern| pattern.fits(&text)) {
                &mut sorted.named
            } else {
                &mut sorted.withheld
            };
            kind.insert(name, value);
        }
        sorted
    }

    pub fn passed(&self) -> Variables {
        self.needed.clone().into_iter().chain(self.named.clone()).collect()
    }
}

/// Private registries also take a token as a part of the path.
fn is_address_with_login(name: &str, value: &str) -> bool {
    let is_address = value.contains("://") || name.to_uppercase().ends_with("_PROXY");
    let is_token = |part: &str| {
        part.len() >= 12 && part.contains(|c: char| c.is_numeric() || c.is_uppercase())
    };
    is_address && (value.contains(['@', '?']) || value.split('/').skip(3).any(is_token))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("PATH", "/bin", "OTHER", true)]
    #[case("VIRTUAL_ENV", "/venv", "OTHER", true)]
    #[case("STRIPE_SK", "x", "OTHER", false)]
    #[case("STRIPE_SK", "x", "STRIPE", false)]
    #[case("STRIPE_SK", "x", "STRIPE_SK", true)]
    #[case("STRIPE_SK", "x", "STRIPE_*", true)]
    #[case("MY_STRIPE_SK", "x", "STRIPE_*", false)]
    #[case("Locales", "a word of a comment", "OTHER", false)]
    #[case("https_proxy", "http://proxy:3128", "OTHER", true)]
    #[case("https_proxy", "http://me:word@proxy:3128", "OTHER", false)]
    #[case("https_proxy", "http://me:word@proxy:3128", "https_proxy", true)]
    #[case("PIP_INDEX_URL", "http://10.0.0.1:3141/root/pypi/simple", "OTHER", true)]
    #[case("PIP_INDEX_URL", "https://host/AbCd1234EfGh5678/simple", "OTHER", false)]
    #[case(KEY_VARIABLE, "x", "*", false)]
    fn only_what_is_needed_or_named_is_passed(
        #[case] name: &str,
        #[case] value: &str,
        #[case] pattern: PassEnv,
        #[case] is_passed: bool,
    ) {
        let sorted = Environment::sort([(name.into(), value.into())].into_iter(), &[pattern]);
        assert_eq!(
            (sorted.passed().len(), sorted.withheld.len()),
            (is_passed.into(), (!is_passed).into())
        );
    }
}
