//! The reader agrees with `serde_yaml` on what loads, to which values, and on which lines.

use std::fmt;

use rstest::rstest;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::Value;

use super::reader::{self, Stop};
use super::tree::{Content, Literal, Node};

const SAMPLES: [&str; 16] = [
    "a:\r\n  - x\r\n  - |\r\n    two\r\n    lines\r\nb: 'c\r\n  d'\r\n",
    "é日本: [ü, {🎉: 1},\n  x]\ntab: a\tb\nquoted: \"a\tb\\t\\u00e9\\\n  c\"\n",
    "a: !!str 1\nb: !!int '0x1F'\nc: !!float 1\nd: !!bool true\ne: !!null ~\nf: !!map {g: !!binary aGk=}\n",
    "a: |+\n  kept\n\nb: >-\n  folded\n  text\n\n   more\nc: |2\n    indented\n",
    "a: |\n  no break at the end",
    "a: >+\n  spaces at the end\n  ",
    "steps:\n  - call: {\n      a: 1,\n  }\n  - list: [\n  x,\n]\n",
    "role:\n  say: \"one\ntwo\"\n  tools: [a,\nb]\n",
    "{\n\t\"a\": [1, -2.5e3, null],\n\t\"b\":{\"c\":\"\\/\"}\n}",
    "&key a: &value\n  - 1\nb: *value\nc:\n  *key : 2\n",
    "%YAML 1.1\n---\n? a\n: b\n? c\nd:\n-\n- - e\n...\n",
    "[~, Null, nULL, TRUE, yes, 007, +1, -0, 0o17, -0b1, 1_000, 1., .5, 1e3, -.inf, inf, -, ---, 1:30]",
    "[18446744073709551615, -9223372036854775808, 1e999, 2024-01-01, 1.2.3, 0x, +-1]",
    "a: [!!str, Hi!, 'Oh!, x', b] # Oh!, x\nc: Hi!, d!:, e\n",
    "！a: b\u{2028}c: d\u{85}e: \u{feff}f\n",
    "url: http://a/b#c # comment\nlist: [a:b, 'it''s', {x: , y}]\ntext: one\n  two\n",
];

const PIECES: &str = "a¦b: ¦: ¦:¦\n¦\n  ¦\r\n¦ ¦- ¦[¦]¦{¦}¦,¦&x ¦*x¦1¦.¦~¦'¦\"¦\\¦---¦? ¦!¦!!str¦!!int ¦\t¦é¦ #¦>¦|¦+";

/// `serde_yaml` tells a line only in an error, so this fails at the node that a path leads to.
struct FailAt<'a>(&'a [usize]);

impl<'de> DeserializeSeed<'de> for FailAt<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for FailAt<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (&index, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("here"))?;
        for _ in 0..index {
            list.next_element::<IgnoredAny>()?;
        }
        list.next_element_seed(FailAt(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (&index, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("here"))?;
        for _ in 0..index {
            map.next_entry::<IgnoredAny, IgnoredAny>()?;
        }
        if rest.is_empty() {
            return map.next_key_seed(FailAt(rest)).map(drop);
        }
        map.next_key::<IgnoredAny>()?;
        map.next_value_seed(FailAt(rest))
    }
}

fn value_of(literal: Literal) -> Value {
    match literal {
        Literal::Bool(flag) => flag.into(),
        Literal::Unsigned(number) => number.into(),
        Literal::Signed(number) => number.into(),
        Literal::Float(number) => number.into(),
    }
}

fn assert_same(text: &str, node: &Node, value: &Value, path: &[usize]) {
    let error = FailAt(path).deserialize(serde_yaml::Deserializer::from_str(text)).unwrap_err();
    assert_eq!(node.line, error.location().map_or(1, |at| at.line()), "{text:?} at {path:?}");
    let mut children = Vec::new();
    let is_same = match (&node.content, value) {
        (Content::Null, Value::Null) => true,
        (Content::Text(ours), Value::String(theirs)) => ours == theirs,
        (Content::Literal(literal, _), _) => value_of(*literal) == *value,
        (Content::List(ours), Value::Sequence(theirs)) => {
            children.extend(ours.iter().zip(theirs));
            ours.len() == theirs.len()
        }
        (Content::Map(ours), Value::Mapping(theirs)) => {
            children.extend(ours.values().zip(theirs.values()));
            let mut keys = ours.keys().zip(theirs.keys());
            ours.len() == theirs.len()
                && keys.all(|(ours, theirs)| theirs.as_str().is_none_or(|key| key == ours))
        }
        _ => false,
    };
    assert!(is_same, "{text:?}: {node:?} is not {value:?}");
    for (index, (node, value)) in children.into_iter().enumerate() {
        assert_same(text, node, value, &[path, &[index]].concat());
    }
}

/// Whether the text loads.
fn compare(text: &str) -> bool {
    match (reader::read(text), serde_yaml::from_str::<Value>(text)) {
        (Ok(Node { content: Content::Null, .. }), Ok(Value::Null)) => {}
        (Ok(node), Ok(value)) => {
            assert_same(text, &node, &value, &[]);
            return true;
        }
        // Keys are compared as they are spelled, so `1.` and `1.0` differ.
        (Ok(_), Err(error)) => {
            assert!(error.to_string().contains("duplicate entry"), "{text:?}: {error}")
        }
        (Err(Stop::Malformed(malformed)), Ok(_)) => panic!("{text:?}: {}", malformed.message),
        (Err(Stop::Refused(fault)), Ok(_)) => {
            let own_rules = ["a key must be text", "duplicate", "YAML tags"];
            assert!(
                own_rules.iter().any(|rule| fault.cause.starts_with(rule)),
                "{text:?}: {fault}"
            );
        }
        (Err(_), Err(_)) => {}
    }
    false
}

#[test]
fn every_sample_reads_alike() {
    for sample in
        SAMPLES.into_iter().chain(["[!<tag:yaml.org,2002:str>, !<tag:yaml.org,2002:str> 1]"])
    {
        assert!(compare(sample), "{sample:?} does not load");
    }
}

#[rstest]
fn damaged_samples_read_alike(#[values(1, 2)] seed: u64) {
    let pieces: Vec<&str> = PIECES.split('¦').collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut loaded = 0;
    for _ in 0..3000 {
        let mut text: Vec<char> = SAMPLES[random.usize(..SAMPLES.len())].chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=text.len());
            match random.u8(..5) {
                0 => text.truncate(at),
                1 => drop(text.drain(at..text.len().min(at + 2))),
                _ => drop(text.splice(at..at, pieces[random.usize(..pieces.len())].chars())),
            }
        }
        loaded += usize::from(compare(&String::from_iter(text)));
    }
    assert!(loaded > 500, "only {loaded} texts load");
}
