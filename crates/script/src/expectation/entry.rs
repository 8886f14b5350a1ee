//! Reads an entry that holds one check and, perhaps, its `help` and `harm`.

use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};

use super::{Check, Expectation};
use crate::Place;
use crate::harm::Harm;

impl<'de> Deserialize<'de> for Expectation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ExpectationVisitor)
    }
}

impl JsonSchema for Expectation {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Expectation".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Check::json_schema(generator);
        let harm = generator.subschema_for::<Harm>().to_value();
        for check in
            schema.get_mut("oneOf").and_then(|checks| checks.as_array_mut()).into_iter().flatten()
        {
            check["properties"]["help"] = serde_json::json!({"type": "string", "description": "The advice to show when it breaks."});
            check["properties"]["harm"] = harm.clone();
        }
        schema
    }
}

struct ExpectationVisitor;

impl<'de> Visitor<'de> for ExpectationVisitor {
    type Value = Expectation;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a check, such as `ran: {tasks_add: 1}`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Expectation, A::Error> {
        let (mut found, mut help, mut harm) = (None, None, None);
        while let Some(key) = map.next_key::<String>()? {
            if key == "help" {
                help = Some(map.next_value()?);
            } else if key == "harm" {
                harm = Some(map.next_value()?);
            } else if let Some((first, _)) = &found {
                return Err(de::Error::custom(format!(
                    "`{first}` and `{key}` share an entry; start each check with its own `-`"
                )));
            } else {
                let entry = Entry { key: Some(key.clone()), map: &mut map };
                found = Some((key, Check::deserialize(MapAccessDeserializer::new(entry))?));
            }
        }
        let (name, check) = found.ok_or_else(|| de::Error::custom("this entry holds no check"))?;
        Ok(Expectation { name, check, help, harm, is_shared: false, place: Place::default() })
    }
}

/// A map's next entry, whose key is already read, as a map of its own.
struct Entry<'a, A> {
    key: Option<String>,
    map: &'a mut A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entry<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        self.key.take().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
