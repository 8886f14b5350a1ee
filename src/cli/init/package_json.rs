//! Changing `package.json` without disturbing the order or the layout of what is left alone.

use indexmap::IndexMap;
use serde_json::value::{RawValue, to_raw_value};

use super::plan::{Plan, read, unreadable};
use super::templates::STARTER;
use crate::Result;

const PATH: &str = "package.json";
const DEPENDENCIES: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

type Object = IndexMap<String, Box<RawValue>>;

pub struct PackageJson {
    fields: Object,
    indent: String,
    is_changed: bool,
}

impl PackageJson {
    pub fn read() -> Result<Self> {
        let text = read(PATH)?.unwrap_or(format!(r#"{{"name": "{STARTER}", "private": true}}"#));
        let fields = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        let fields = fields.map_err(|error| unreadable(PATH, error))?;
        let first_field = text.lines().nth(1).unwrap_or("  ");
        let indent = first_field.chars().take_while(|letter| letter.is_whitespace()).collect();
        Ok(Self { fields, indent, is_changed: false })
    }

    pub fn get(&self, section: &str, name: &str) -> Option<String> {
        serde_json::from_str(self.section(section).ok()?.get(name)?.get()).ok()
    }

    pub fn version_of(&self, package: &str) -> Option<String> {
        DEPENDENCIES.iter().find_map(|section| self.get(section, package))
    }

    pub fn set(&mut self, name: &str, text: &str) {
        let old = self.fields.insert(name.to_owned(), raw(text));
        self.is_changed |= old.is_none_or(|old| old.get() != raw(text).get());
    }

    pub fn set_in(&mut self, section: &str, name: &str, text: &str) -> Result<()> {
        if self.get(section, name).as_deref() != Some(text) {
            let mut entries = self.section(section)?;
            entries.insert(name.to_owned(), raw(text));
            self.put(section, &entries);
        }
        Ok(())
    }

    /// Adds the package, unless the project depends on some version of it.
    pub fn require(&mut self, section: &str, package: &str, version: &str) -> Result<()> {
        match self.version_of(package) {
            Some(_) => Ok(()),
            None => self.set_in(section, package, version),
        }
    }

    /// Depends on the package in this section, and in no other.
    pub fn depend(&mut self, section: &str, package: &str, version: &str) -> Result<()> {
        for other in DEPENDENCIES.into_iter().filter(|other| *other != section) {
            let mut entries = self.section(other)?;
            if entries.shift_remove(package).is_some() {
                self.put(other, &entries);
            }
        }
        self.set_in(section, package, version)
    }

    pub fn save(&self, plan: &mut Plan) -> Result<()> {
        let text = self.written(&self.fields, 0) + "\n";
        if self.is_changed {
            return plan.extend(PATH, text);
        }
        plan.add(PATH, text);
        Ok(())
    }

    fn section(&self, name: &str) -> Result<Object> {
        let text = self.fields.get(name).map_or("{}", |section| section.get());
        serde_json::from_str(text).map_err(|_| unreadable(PATH, format!("`{name}` is no object")))
    }

    fn put(&mut self, section: &str, entries: &Object) {
        let text = RawValue::from_string(self.written(entries, 1)).expect("it is JSON");
        self.fields.insert(section.to_owned(), text);
        self.is_changed = true;
    }

    fn written(&self, object: &Object, depth: usize) -> String {
        let (outer, inner) = (self.indent.repeat(depth), self.indent.repeat(depth + 1));
        let lines = object.iter().map(|(name, value)| format!("\n{inner}{}: {value}", raw(name)));
        format!("{{{}\n{outer}}}", Vec::from_iter(lines).join(","))
    }
}

fn raw(text: &str) -> Box<RawValue> {
    to_raw_value(text).expect("any text is JSON")
}
