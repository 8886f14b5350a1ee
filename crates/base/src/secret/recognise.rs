//! Finds credentials in a command's words, where nothing but names and shapes can tell.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

/// These count at the end of a longer word too, as in `PGPASSWORD` and `apiKey`.
const PASSWORD_ENDINGS: [&str; 4] = ["PASSPHRASE", "PASSWD", "PASSWORD", "SECRET"];
const KEY_ENDINGS: [&str; 8] =
    ["AUTHORIZATION", "COOKIE", "CREDENTIAL", "CREDENTIALS", "KEY", "KEYS", "SECRETS", "TOKEN"];
/// Before `key` or `token`, these make it one of a table or of a text.
const HARMLESS_KINDS: [&str; 9] =
    ["CACHE", "EOS", "FOREIGN", "HOT", "PARTITION", "PRIMARY", "PUBLIC", "SORT", "STOP"];
const PASSWORD_WORDS: [&str; 4] = ["PASS", "PIN", "PW", "PWD"];
const KEY_WORDS: [&str; 7] = ["AUTH", "BEARER", "DSN", "JWT", "PAT", "SIG", "SIGNATURE"];
/// These take `USER:PASSWORD`.
const LOGIN_OPTIONS: [&str; 3] = ["-u", "--user", "--login"];

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"-*[A-Za-z][\w.-]*"));
/// What follows a name in an option, an assignment, a query, a header or JSON.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"^["']?(?<sign>\s*[=:]\s*|\s+)"#,
        r#"(?:"(?<double>[^"]+)"|'(?<single>[^']+)'|"#,
        r#"(?:(?i:bearer|basic|token)\s+)?(?<plain>[^\s"'&;]+))"#
    ))
});
/// These headers are credentials to their end, whatever their scheme.
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)\b(?:authorization|cookie): *(?:[a-z]+ +)?([^"'\n]+)"#));
static USER_IN_URL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"://(?:[^/@\s:]*:(?<password>[^@\s]+(?:@[^@/\s]+)*)|(?<token>[^/@\s:]+))@")
});
/// Keys that their issuers mark, wherever they stand.
static MARKED_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:sk[-_]|gh[opsru]_|github_pat_|glpat-|xox[a-z]-|hf_|AIza|AKIA|eyJ)[\w.-]{8,}")
});
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:\$[A-Z_][A-Z0-9_]*$|\$[{(]|\{\{|\{env:)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Whether a variable or an option of this name holds a credential.
pub fn is_credential_name(name: &str) -> bool {
    is_password_name(name) || ends_in(name, &KEY_ENDINGS, &KEY_WORDS)
}

/// People choose these, so unlike a key one may be a short word.
pub fn is_password_name(name: &str) -> bool {
    ends_in(name, &PASSWORD_ENDINGS, &PASSWORD_WORDS)
}

/// The last word says what a thing is: `--key-file` is a file, and `--auth-type` a type. One that
/// only gives its form, as in `--token-b64`, is passed over.
fn ends_in(name: &str, endings: &[&str], words: &[&str]) -> bool {
    let name = name.to_ascii_uppercase();
    let mut parts = name.split(|character: char| !character.is_ascii_alphabetic());
    let last = parts.rfind(|part| !["", "B", "BASE", "VALUE"].contains(part)).unwrap_or_default();
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let kind = ["KEY", "KEYS", "TOKEN"].iter().find_map(|ending| letters.strip_suffix(ending));
    let is_harmless = name.starts_with("--NO-")
        || kind.is_some_and(|kind| HARMLESS_KINDS.iter().any(|harmless| kind.ends_with(harmless)));
    !is_harmless && (words.contains(&last) || endings.iter().any(|ending| last.ends_with(ending)))
}

/// Each with the name that it goes by.
pub fn credentials<'a>(words: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let mut found = Vec::new();
    for (index, word) in words.iter().enumerate() {
        found.extend(option_at(words, index).and_then(|(name, value)| in_option(name, value)));
        found.extend(named_within(word));
        found.extend(in_urls(word));
        let headers = HEADER.captures_iter(word).filter_map(|header| header.get(1));
        found.extend(headers.map(|value| ("header", value.as_str())));
        let keys = MARKED_KEY.find_iter(word).map(|key| ("key", key.as_str()));
        found.extend(keys.filter(|(_, key)| key.contains(char::is_numeric)));
    }
    found.retain(|(_, value)| !is_reference(value));
    found
}

/// The name and the value, if this word is `NAME=VALUE` or an option that the next one belongs to.
fn option_at<'a>(words: &[&'a str], index: usize) -> Option<(&'a str, &'a str)> {
    let word = words[index];
    let (name, value) = match word.split_once('=') {
        // A shell's line may start with an assignment, and is no option.
        Some((name, value)) if name.starts_with('-') || !value.contains(' ') => (name, value),
        None if word.starts_with('-') => {
            (word, *words.get(index + 1).filter(|next| is_operand(next))?)
        }
        _ => return None,
    };
    (NAME.find(name)?.as_str() == name).then_some((name, value))
}

fn in_option<'a>(name: &'a str, value: &'a str) -> Option<(&'a str, &'a str)> {
    if !LOGIN_OPTIONS.contains(&name) {
        return is_credential_name(name).then_some((name, value));
    }
    let (_, password) = value.split_once(':')?;
    // Docker's `-u 1000:1000` is a user and a group, and another program's `-u` takes a URL.
    let is_password = !password.starts_with("//") && password.parse::<u16>().is_err();
    is_password.then_some(("password", password))
}

/// Whether it only says where a credential is to come from.
pub fn is_reference(value: &str) -> bool {
    REFERENCE.is_match(value)
}

fn in_urls(word: &str) -> Vec<(&'static str, &str)> {
    let mut found = Vec::new();
    for user in USER_IN_URL.captures_iter(word) {
        // As in `http://host:8080/@scope/name`.
        let is_port =
            |text: &str| text.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        let password =
            user.name("password").map(|text| text.as_str()).filter(|text| !is_port(text));
        let is_a_name = |text: &str| text.len() < 16 && !text.contains(char::is_numeric);
        let token = user.name("token").map(|text| text.as_str()).filter(|text| !is_a_name(text));
        found.extend(password.map(|text| ("password", text)).or(token.map(|text| ("token", text))));
    }
    found
}

fn named_within(word: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for name in NAME.find_iter(word).filter(|name| is_credential_name(name.as_str())) {
        let Some(parts) = VALUE.captures(&word[name.end()..]) else { continue };
        let value = ["double", "single", "plain"].iter().find_map(|form| parts.name(form));
        let value = value.map_or("", |value| value.as_str());
        let has_sign = !parts["sign"].trim().is_empty();
        let is_option = name.as_str().starts_with('-') && is_operand(value);
        let is_code = parts.name("plain").is_some() && value.ends_with(['(', '[']);
        if !is_code && (has_sign || is_option || name.as_str().eq_ignore_ascii_case("bearer")) {
            found.push((name.as_str(), value));
        }
    }
    found
}

/// Whether a word after an option may be its value, and is not the next option or a file.
fn is_operand(word: &str) -> bool {
    // A key in base64url may start with a dash, but no short option is that long.
    let is_option = word.starts_with("--") || word.starts_with('-') && word.len() < 16;
    !is_option && !Path::new(word).exists()
}
