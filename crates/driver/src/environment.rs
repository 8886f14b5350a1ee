//! The environment that an agent starts in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::LazyLock;

use regex_lite::Regex;

const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "::1"];
const PROXY_EXEMPTIONS: [&str; 2] = ["NO_PROXY", "no_proxy"];

/// First words of settings that could send an agent to a real service, or to the user's own configuration.
const VENDORS: &str = "ANTHROPIC AWS AZURE BEDROCK CLAUDE CLAUDECODE CLOUDSDK CODEX COHERE DASHSCOPE DEEPSEEK GCLOUD \
                       GCP GEMINI GOOGLE GROQ MISTRAL OPENAI OPENCODE OPENROUTER OTEL QWEN VERTEX VERTEXAI XAI";
const SECRET_WORDS: &str =
    "AUTH AUTHORIZATION BEARER COOKIE CREDS DSN JWT KUBECONFIG NETRC PASS PAT WEBHOOK";
/// These count at the end of a longer word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str =
    "ASKPASS CREDENTIAL CREDENTIALS KEY KEYS PASSPHRASE PASSWD PASSWORD SECRET SECRETS TOKEN";

static URL_WITH_PASSWORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"://[^/@\s:]*:[^/@\s]+@").expect("the pattern is valid"));

/// `variables` less credentials, with loopback exempt from proxies.
pub fn inherited(
    variables: impl Iterator<Item = (OsString, OsString)>,
) -> BTreeMap<OsString, OsString> {
    let mut kept: BTreeMap<_, _> = variables
        .filter(|(name, value)| !is_credential(&name.to_string_lossy(), &value.to_string_lossy()))
        .collect();
    let lists = PROXY_EXEMPTIONS.map(|name| kept.remove(&OsString::from(name)).unwrap_or_default());
    let lists = lists.each_ref().map(|list| list.to_string_lossy());
    let mut hosts = Vec::new();
    for host in lists.iter().flat_map(|list| list.split(',')).map(str::trim).chain(LOOPBACK) {
        if !host.is_empty() && !hosts.contains(&host) {
            hosts.push(host);
        }
    }
    // Most clients honour `*` only when it stands alone.
    let exempt = if hosts.contains(&"*") { "*".to_owned() } else { hosts.join(",") };
    kept.extend(PROXY_EXEMPTIONS.map(|name| (name.into(), exempt.clone().into())));
    kept
}

fn is_credential(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = name.split(|character: char| !character.is_ascii_alphabetic()).collect();
    let is_secret = |word: &&str| {
        SECRET_WORDS.split(' ').any(|secret| *word == secret)
            || SECRET_ENDINGS.split(' ').any(|ending| word.ends_with(ending))
    };
    VENDORS.split(' ').any(|vendor| words[0] == vendor)
        || words.iter().any(is_secret)
        || (value.contains('@') && URL_WITH_PASSWORD.is_match(value))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn inherit(variables: &[(&str, &str)]) -> Vec<String> {
        let kept = inherited(variables.iter().map(|(name, value)| (name.into(), value.into())));
        kept.iter().map(|(name, value)| format!("{}={}", name.display(), value.display())).collect()
    }

    #[rstest]
    #[case("ANTHROPIC_MODEL", "x", false)]
    #[case("AWS_PROFILE", "x", false)]
    #[case("OPENCODE_CONFIG_DIR", "x", false)]
    #[case("QWEN_HOME", "x", false)]
    #[case("OTEL_EXPORTER_OTLP_ENDPOINT", "x", false)]
    #[case("GITHUB_TOKEN", "x", false)]
    #[case("my_api_key2", "x", false)]
    #[case("PGPASSWORD", "x", false)]
    #[case("SSH_AUTH_SOCK", "x", false)]
    #[case("DATABASE_URL", "postgres://me:word@db/app", false)]
    #[case("DATABASE_URL", "postgres://db:5432/app", true)]
    #[case("PATH", "/bin", true)]
    #[case("MAX_TOKENS", "9", true)]
    #[case("GIT_AUTHOR_NAME", "x", true)]
    fn only_credentials_are_withheld(#[case] name: &str, #[case] value: &str, #[case] kept: bool) {
        assert_eq!(inherit(&[(name, value)]).contains(&format!("{name}={value}")), kept);
    }

    #[rstest]
    #[case("intranet, localhost", "intranet,localhost,127.0.0.1,::1")]
    #[case("*", "*")]
    fn loopback_is_exempt_from_proxies(#[case] before: &str, #[case] after: &str) {
        assert_eq!(
            inherit(&[("no_proxy", before)]),
            [format!("NO_PROXY={after}"), format!("no_proxy={after}")]
        );
    }
}
