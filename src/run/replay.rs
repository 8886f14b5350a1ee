//! The command that plays one run again.

use tableread_base::secret::{Mask, Secrets};
use tableread_base::text::printable;

use crate::{Agent, Scenario};

/// Those after `tableread run`.
pub fn words(
    Scenario { script, selector, settings }: &Scenario,
    agent: &Agent,
    run: usize,
) -> Vec<String> {
    let seed = settings.seed.wrapping_add(run as u64).to_string();
    let mut words = [selector, "--seed", &seed].map(String::from).to_vec();
    if script.runs > 1 {
        words.extend(["--runs".to_owned(), "1".to_owned()]);
    }
    if let Some(timeout) = settings.timeout {
        words.extend(["--timeout".to_owned(), timeout.as_secs_f64().to_string()]);
    }
    words.extend(settings.params.iter().map(|param| format!("--param={param}")));
    words.extend(settings.knobs.iter().map(|(name, value)| format!("--set={name}={value}")));
    words.extend(settings.live.iter().flat_map(|live| live.arguments()));
    words.extend(agent.arguments());
    words
}

/// One printable line for a shell.
pub fn line(words: &[String], secrets: &Secrets) -> String {
    let words: Vec<String> = words.iter().map(|word| masked(word, secrets)).collect();
    format!("tableread run {}", words.join(" "))
}

/// A variable's value gives way to its name, so that the line still runs the same command.
fn masked(word: &str, secrets: &Secrets) -> String {
    let (mut shown, mut plain, mut copied) = (String::new(), String::new(), 0);
    for (place, mask) in secrets.find(word) {
        plain += &word[copied..place.start];
        copied = place.end;
        match mask {
            Mask::Variable(name) if is_shell_name(&name) => {
                shown += &format!("{}\"${name}\"", quoted(&std::mem::take(&mut plain)));
            }
            other => plain += &other.to_string(),
        }
    }
    shown += &quoted(&(plain + &word[copied..]));
    if shown.is_empty() { "''".to_owned() } else { shown }
}

fn is_shell_name(name: &str) -> bool {
    !name.starts_with(char::is_numeric)
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Empty for an empty text.
fn quoted(text: &str) -> String {
    if printable(text) != text {
        return format!("$'{}'", text.as_bytes().escape_ascii());
    }
    let quoted = shlex::try_quote(text).ok().filter(|_| !text.is_empty());
    quoted.unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_shell_reads_the_line_as_the_same_words() {
        let words = ["", "a b", "it's", "\"$X\" `y` \\n *!", "é\n\t'\"\u{1b}\u{202e}\\"];
        let mut words = words.map(String::from).to_vec();
        words.push("--url=db://some-value/x y".to_owned());
        let mut secrets = Secrets::default();
        secrets.add_variable("NAMED", "some-value");
        let line = line(&words, &secrets);
        assert!(printable(&line) == line && !line.contains("some-value"), "{line}");
        let line = line.replace("tableread run", r"printf '%s\0'");
        let output = Command::new("bash").args(["-c", &line]).env("NAMED", "some-value").output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), words.join("\0") + "\0");
    }
}
