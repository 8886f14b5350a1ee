//! Turns the reports of an earlier run red, lest they be taken for this one's if it gets no further.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::outputs::{is_same, start_of};
use super::reports::ReportFiles;
use crate::document::{Report, html, junit, markdown};
use crate::files::paths_in;
use crate::{Result, files};

/// It reads the command line by itself, since a run also ends at a mistyped option. A file that is
/// no report stays as it is, for it may turn out to be an input.
pub fn of_reports() -> Result<()> {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let subcommand = words.first().and_then(|word| word.to_str()).unwrap_or_default();
    if !["run", "merge", "serve"].contains(&subcommand) {
        return Ok(());
    }
    let file = |option| {
        value_of(option, &words)
            .filter(|path| !files::is_shared(path) && !is_named_twice(path, &words))
    };
    let page = |option, mark| file(option).filter(|path| start_of(path).contains(mark));
    let is_report = |path: &Path| {
        Report::read(path).is_ok_and(|report| report.shard.is_none() || subcommand != "merge")
    };
    let reports = ReportFiles {
        json: file("--json").filter(|path| is_report(path)),
        timelines: false,
        junit: page("--junit", junit::MARK),
        markdown: page("--markdown", markdown::MARK),
        html: page("--html", html::MARK),
    };
    reports.write(Report::unfinished())
}

/// Then it is an input too, or another output, and the command is about to be refused.
fn is_named_twice(path: &Path, words: &[OsString]) -> bool {
    let is_it =
        |word: &&OsString| paths_in(&word.to_string_lossy()).any(|named| is_same(path, named));
    words.iter().filter(is_it).count() > 1
}

fn value_of(option: &str, words: &[OsString]) -> Option<PathBuf> {
    let mut words = words.iter().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        if word == option {
            return words.next().map(PathBuf::from);
        }
        if let Some(value) =
            word.to_str().and_then(|word| word.strip_prefix(option)?.strip_prefix('='))
        {
            return Some(value.into());
        }
    }
    None
}
