//! ECMA-262 regular expressions, rewritten where fancy-regex would read them differently.

use fancy_regex::{Expr, Regex, RegexBuilder};

use crate::error::{Defect, Limit};

const MAX_BACKTRACKS: usize = 1_000_000;
/// Room for `\p{L}{1,255}`, which the default of 10 MiB lacks.
const MAX_COMPILED_BYTES: usize = 32 << 20;
const DIGIT: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t-\r\p{Zs}\x{2028}\x{2029}\x{feff}";
const DOT: &str = r"[^\n\r\x{2028}\x{2029}]";
const ANYTHING: &str = r"[\x00-\x{10ffff}]";
const NOTHING: &str = r"[^\x00-\x{10ffff}]";

#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    regex: Regex,
}

impl Pattern {
    /// It also takes `(?i)`, `(?P<name>…)`, `\A` and `\z`, which Rust and Python tools emit.
    pub fn new(source: &str) -> Result<Self, Defect> {
        let regex = RegexBuilder::new(&translate(source)?.output)
            .backtrack_limit(MAX_BACKTRACKS)
            .delegate_size_limit(MAX_COMPILED_BYTES)
            .build()
            .map_err(|error| defect(source, &error.to_string()))?;
        Ok(Pattern { source: source.to_owned(), regex })
    }

    pub fn is_match(&self, text: &str) -> Result<bool, Limit> {
        self.regex.is_match(text).map_err(|_| Limit::Backtracking)
    }
}

/// Refuses what is not ECMA-262, without the cost of compiling it.
pub fn check_syntax(source: &str) -> Result<(), Defect> {
    let translator = translate(source)?;
    if translator.has_foreign_syntax {
        return Err(defect(source, "strict ECMA-262 does not allow its syntax"));
    }
    match Expr::parse_tree(&translator.output) {
        Ok(_) => Ok(()),
        Err(error) => Err(defect(source, &error.to_string())),
    }
}

fn defect(source: &str, cause: &str) -> Defect {
    Defect::BadPattern { pattern: source.to_owned(), cause: cause.to_owned() }
}

fn translate(source: &str) -> Result<Translator<'_>, Defect> {
    let mut translator = Translator {
        rest: source,
        output: String::new(),
        groups: Vec::new(),
        highest_backreference: 0,
        has_foreign_syntax: false,
    };
    while let Some(c) = translator.next() {
        translator.term(c).map_err(|cause| defect(source, cause))?;
    }
    if translator.highest_backreference > translator.groups.len() {
        return Err(defect(source, "a backreference names no group"));
    }
    Ok(translator)
}

type Parsed<T = ()> = Result<T, &'static str>;

enum Atom {
    Character(char),
    /// A character class in the syntax of fancy-regex.
    Class(String),
}

impl Atom {
    fn written(self) -> String {
        match self {
            Atom::Character(c) => format!(r"\x{{{:x}}}", u32::from(c)),
            Atom::Class(class) => class,
        }
    }
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
    /// The name of each capturing group so far, empty if it has none.
    groups: Vec<&'a str>,
    highest_backreference: usize,
    has_foreign_syntax: bool,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    fn until(&mut self, end: char) -> Parsed<&'a str> {
        let (inside, rest) = self.rest.split_once(end).ok_or("a bracket is not closed")?;
        self.rest = rest;
        Ok(inside)
    }

    fn term(&mut self, c: char) -> Parsed {
        self.has_foreign_syntax |= matches!(c, ']' | '}');
        let written = match c {
            '.' => DOT.to_owned(),
            '[' => self.class()?,
            '(' => self.group()?.to_owned(),
            '{' => self.repetition()?,
            '\\' => self.escape()?,
            _ => c.to_string(),
        };
        self.output += &written;
        Ok(())
    }

    fn repetition(&mut self) -> Parsed<String> {
        let counts = self.until('}')?;
        let (min, max) = counts.split_once(',').unwrap_or((counts, ""));
        match (min.parse::<u32>(), max.parse::<u32>()) {
            (Ok(min), Ok(max)) if min <= max => Ok(format!("{{{counts}}}")),
            (Ok(_), _) if max.is_empty() => Ok(format!("{{{counts}}}")),
            _ => Err("a `{` starts no repetition"),
        }
    }

    fn group(&mut self) -> Parsed<&'static str> {
        for opening in ["(?:", "(?=", "(?!", "(?<=", "(?<!"] {
            if self.eat(&opening[1..]) {
                return Ok(opening);
            }
        }
        self.has_foreign_syntax |= self.rest.starts_with("?P<");
        if self.eat("?<") || self.eat("?P<") {
            let name = self.until('>')?;
            self.groups.push(name);
        } else if self.eat("?") {
            let after_flags = self.rest.trim_start_matches(['i', 'm', 's', 'u', 'x', '-']);
            if !after_flags.starts_with([':', ')']) {
                return Err("a group is of an unknown kind");
            }
            self.has_foreign_syntax |= after_flags.starts_with(')');
            return Ok("(?");
        } else {
            self.groups.push("");
        }
        Ok("(")
    }

    fn escape(&mut self) -> Parsed<String> {
        let group = if self.eat("k<") {
            let name = self.until('>')?;
            let position = self.groups.iter().position(|group| *group == name);
            position.ok_or("a backreference names no earlier group")? + 1
        } else if self.rest.starts_with(|c| matches!(c, '1'..='9')) {
            let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
            let (number, rest) = self.rest.split_at(digits);
            self.rest = rest;
            number.parse().unwrap_or(usize::MAX)
        } else {
            for boundary in ["b", "B", "A", "z"] {
                if self.eat(boundary) {
                    self.has_foreign_syntax |= matches!(boundary, "A" | "z");
                    return Ok(format!(r"\{boundary}"));
                }
            }
            return Ok(self.escaped_atom()?.written());
        };
        self.highest_backreference = self.highest_backreference.max(group);
        // In ECMA-262 a reference to a group that took no part matches the empty string.
        Ok(format!(r"(?({group})\{group})"))
    }

    fn escaped_atom(&mut self) -> Parsed<Atom> {
        let c = self.next().ok_or("it ends with a backslash")?;
        let class = |members: &str| {
            let negation = if c.is_ascii_uppercase() { "^" } else { "" };
            Ok(Atom::Class(format!("[{negation}{members}]")))
        };
        Ok(Atom::Character(match c {
            'd' | 'D' => return class(DIGIT),
            'w' | 'W' => return class(WORD),
            's' | 'S' => return class(SPACE),
            'p' | 'P' if self.eat("{") => return class(&format!(r"\p{{{}}}", self.until('}')?)),
            'p' | 'P' => {
                self.has_foreign_syntax = true;
                return class(&format!(r"\p{{{}}}", self.next().ok_or("a property has no name")?));
            }
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => '\0',
            'c' => {
                let letter = self.next().filter(char::is_ascii_alphabetic);
                char::from(letter.ok_or(r"no letter follows `\c`")? as u8 % 32)
            }
            'x' => self.code_point(2)?,
            'u' => self.code_point(4)?,
            _ if c.is_alphanumeric() => return Err("it has an unknown escape"),
            _ => c,
        }))
    }

    fn code_point(&mut self, width: usize) -> Parsed<char> {
        let mut code = self.hexadecimal(width)?;
        if (0xd800..0xdc00).contains(&code) && self.eat(r"\u") {
            let low = self.hexadecimal(4)?;
            if (0xdc00..0xe000).contains(&low) {
                code = 0x10000 + (code - 0xd800) * 0x400 + (low - 0xdc00);
            }
        }
        char::from_u32(code).ok_or("an escape names no character")
    }

    fn hexadecimal(&mut self, width: usize) -> Parsed<u32> {
        let digits = if self.eat("{") {
            self.until('}')?
        } else {
            let (digits, rest) =
                self.rest.split_at_checked(width).ok_or("an escape is too short")?;
            self.rest = rest;
            digits
        };
        u32::from_str_radix(digits, 16).map_err(|_| "an escape is not hexadecimal")
    }

    /// Every member is written as an escape, since `[`, `&&`, `--` and `~~` are operators in Rust.
    fn class(&mut self) -> Parsed<String> {
        let is_negated = self.eat("^");
        let mut members = String::new();
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                members += &first.written();
                continue;
            }
            let last = self.class_atom()?;
            let separator = match (&first, &last) {
                (Atom::Character(first), Atom::Character(last)) if first <= last => "-",
                _ => return Err("a range does not run from one character to a later one"),
            };
            members += &format!("{}{separator}{}", first.written(), last.written());
        }
        Ok(match (members.is_empty(), is_negated) {
            (true, true) => ANYTHING.to_owned(),
            (true, false) => NOTHING.to_owned(),
            (false, true) => format!("[^{members}]"),
            (false, false) => format!("[{members}]"),
        })
    }

    fn class_atom(&mut self) -> Parsed<Atom> {
        match self.next().ok_or("a bracket is not closed")? {
            '\\' => self.escaped_atom(),
            c => Ok(Atom::Character(c)),
        }
    }
}
