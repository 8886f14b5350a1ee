//! The tree as a serde deserializer, which blames each error on a node.

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::error::Fault;
use super::tree::{Content, Literal, Node};

impl<'de> Deserializer<'de> for &Node {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::Null => visitor.visit_unit(),
            Content::Text(text) => visitor.visit_str(text),
            Content::Literal(Literal::Bool(value), _) => visitor.visit_bool(*value),
            Content::Literal(Literal::Unsigned(value), _) => visitor.visit_u64(*value),
            Content::Literal(Literal::Signed(value), _) => visitor.visit_i64(*value),
            Content::Literal(Literal::Float(value), _) => visitor.visit_f64(*value),
            Content::List(items) => visit_list(items, visitor),
            Content::Map(entries) => visit_entries(entries, |entries| visitor.visit_map(entries)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::Literal(_, spelling) => visitor.visit_str(spelling),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::Null => visit_list(&[], visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::Null => visit_entries(&IndexMap::new(), |entries| visitor.visit_map(entries)),
            // A derived struct would take a list as its fields in order.
            Content::List(_) => Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match &self.content {
            Content::Text(name) | Content::Literal(_, name) => {
                visitor.visit_enum(StrDeserializer::new(name))
            }
            Content::Map(entries) if entries.len() == 1 => visit_entries(entries, |entries| {
                visitor.visit_enum(MapAccessDeserializer::new(entries))
            }),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf
        unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

fn visit_list<'de, V: Visitor<'de>>(items: &[Node], visitor: V) -> Result<V::Value, Fault> {
    let mut items = Items(items.iter());
    let value = visitor.visit_seq(&mut items)?;
    match items.0.next() {
        Some(extra) => {
            Err(Fault::new("the list has too many items", "remove this one").at(extra.line))
        }
        None => Ok(value),
    }
}

/// An error that a visitor raises between a key and its value is about that key.
fn visit_entries<T>(
    entries: &IndexMap<String, Node>,
    visit: impl FnOnce(&mut Entries) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let mut entries = Entries { rest: entries.iter(), current: None };
    visit(&mut entries).map_err(|fault| match entries.current {
        Some(node) => fault.at(node.line),
        None => fault,
    })
}

struct Items<'a>(std::slice::Iter<'a, Node>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        self.0
            .next()
            .map(|item| seed.deserialize(item).map_err(|fault| fault.at(item.line)))
            .transpose()
    }
}

struct Entries<'a> {
    rest: indexmap::map::Iter<'a, String, Node>,
    current: Option<&'a Node>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        let entry = self.rest.next();
        self.current = entry.map(|(_, value)| value);
        entry.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        seed.deserialize(self.current.ok_or_else(|| Fault::custom("a value has no key"))?)
    }
}
