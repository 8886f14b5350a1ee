//! The `{{ ... }}` templates in scripts and manifests.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, Template, UndefinedBehavior};
use regex_lite::Regex;
use serde_json::Value;
use tableread_base::text::digest;

use super::Place;
use super::yaml::{FileError, suggest};

/// Instructions that one template may run, so that a loop in it cannot hang a run.
const FUEL: u64 = 1_000_000;

const MAX_ENGLISH: usize = 1_000_000;
const WORDS: &str = "about after again along autumn barn basket before bridge bring candle carry \
    cellar chair clock cloud corner early evening fence field garden gather gate green harbour hill \
    house kettle ladder lamp late letter market meadow mend morning near orchard over paint path \
    quiet river road roof slow small spring stone street summer table timber under valley village \
    wagon walk water week wheel window winter yard";

static SLICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[[^\[\]]*:[^\[\]]*\]").expect("the pattern is valid"));

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
    templates.set_syntax(syntax.expect("the default delimiters are valid"));
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_fuel(Some(FUEL));
    templates.add_function("distinct_text", distinct_text);
    templates.add_function("english_text", english_text);
    templates
        .add_filter("shell_quote", |text: String| format!("'{}'", text.replace('\'', r"'\''")));
    templates.add_filter("under", |path: String, folder: String| {
        if path.starts_with('/') { path } else { format!("{folder}/{path}") }
    });
    templates
});

/// Text in which no character repeats, so that counting what arrives needs no alignment.
/// The rarest blocks come first, since an agent's own prompt may hold common CJK characters.
fn distinct_text(length: usize) -> Result<String, Error> {
    let alphabet = ('\u{3400}'..='\u{4db5}')
        .chain('\u{a000}'..='\u{a48c}')
        .chain('\u{4e00}'..='\u{9fa5}')
        .chain('\u{ac00}'..='\u{d7a3}');
    let most = alphabet.clone().count();
    if length > most {
        let cause = format!("distinct_text has {most} characters, not {length}");
        return Err(Error::new(ErrorKind::InvalidOperation, cause));
    }
    Ok(alphabet.take(length).collect())
}

/// Plain words in an order that `salt` decides, in which a run of five is all but sure not to recur.
fn english_text(length: usize, salt: Option<String>) -> Result<String, Error> {
    if length > MAX_ENGLISH {
        let cause = format!("english_text gives at most {MAX_ENGLISH} characters, not {length}");
        return Err(Error::new(ErrorKind::InvalidOperation, cause));
    }
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    let (mut text, mut state) = (String::new(), digest(&salt.unwrap_or_default()));
    while text.len() < length {
        state = digest(&state.to_string());
        text += words[(state >> 32) as usize % words.len()];
        text += if (state >> 48) % 12 == 0 { ".\n" } else { " " };
    }
    // White space at the end would be trimmed on the way.
    text.truncate(length.saturating_sub(1));
    text.extend((length > 0).then_some('.'));
    Ok(text)
}

pub fn is_template(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

pub fn render(text: &str, variables: &Value) -> Result<String, String> {
    if !is_template(text) {
        return Ok(text.to_owned());
    }
    TEMPLATES.render_str(text, Serde(variables)).map_err(|error| {
        format!("cannot fill in `{}`: {}", tableread_base::text::excerpt(text, 80), cause(&error))
    })
}

/// The inside of a text that is one `{{ ... }}` and nothing else.
fn lone_expression(text: &str) -> Option<&str> {
    text.strip_prefix("{{")?.strip_suffix("}}").filter(|inside| !inside.contains("}}"))
}

/// `None` if it has no value; rendering it then says why.
fn evaluate(expression: &str, variables: &Value) -> Option<Value> {
    let value = TEMPLATES
        .compile_expression_owned(expression.to_owned())
        .ok()?
        .eval(Serde(variables))
        .ok()?;
    serde_json::to_value(&value).ok().filter(|_| !value.is_undefined())
}

/// Renders every string inside a value. A lone expression keeps its type, so that it can give a number or a list.
pub fn render_value(value: &Value, variables: &Value) -> Result<Value, String> {
    Ok(match value {
        Value::String(text) => match lone_expression(text) {
            Some(expression) => evaluate(expression, variables)
                .map_or_else(|| render(text, variables).map(Value::String), Ok)?,
            None => Value::String(render(text, variables)?),
        },
        Value::Array(items) => {
            items.iter().map(|item| render_value(item, variables)).collect::<Result<_, _>>()?
        }
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| Ok((key.clone(), render_value(field, variables)?)))
            .collect::<Result<_, String>>()?,
        scalar => scalar.clone(),
    })
}

/// Whether a template anywhere inside a value names `variable`.
pub fn uses(value: &Value, variable: &str) -> bool {
    let names = |text: &str| {
        let template = TEMPLATES.template_from_str(text);
        template.is_ok_and(|template| template.undeclared_variables(false).contains(variable))
    };
    // MiniJinja does not look for variables in what is sliced.
    texts(value).into_iter().any(|text| names(text) || names(&SLICE.replace_all(text, "")))
}

/// Every string inside a value.
fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

fn parse<'a>(text: &'a str, place: &Place) -> Result<Template<'a, 'a>, FileError> {
    TEMPLATES.template_from_str(text).map_err(|error| {
        place.error(
            format!("bad template: {}", cause(&error)),
            "to keep braces as text, put them between {% raw %} and {% endraw %}",
        )
    })
}

/// Refuses a template inside a value that does not parse.
pub fn validate_syntax(value: &Value, place: &Place) -> Result<(), FileError> {
    texts(value).into_iter().try_for_each(|text| parse(text, place).map(drop))
}

/// Refuses a template that does not parse or that names a variable outside `variables`.
pub fn validate(text: &str, variables: &[&str], place: &Place) -> Result<(), FileError> {
    if !is_template(text) {
        return Ok(());
    }
    let template = parse(text, place)?;
    let is_known = |name: &str| {
        variables.contains(&name) || TEMPLATES.globals().any(|(global, _)| global == name)
    };
    match template.undeclared_variables(false).into_iter().filter(|name| !is_known(name)).min() {
        Some(name) => Err(place.error(
            format!("unknown variable `{name}`"),
            suggest(&name, variables.iter().copied()),
        )),
        None => Ok(()),
    }
}

/// Validates every string inside a value.
pub fn validate_value(value: &Value, variables: &[&str], place: &Place) -> Result<(), FileError> {
    texts(value).into_iter().try_for_each(|text| validate(text, variables, place))
}

fn cause(error: &Error) -> String {
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}
