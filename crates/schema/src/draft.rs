//! The editions of JSON Schema.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
}

impl Draft {
    /// The draft that a value of `$schema` names.
    pub fn named(uri: &str) -> Option<Draft> {
        let address = uri.strip_prefix("https://").or_else(|| uri.strip_prefix("http://"))?;
        match address.strip_prefix("json-schema.org/")?.trim_end_matches('#') {
            "draft-04/schema" => Some(Draft::V4),
            "draft-06/schema" => Some(Draft::V6),
            "draft-07/schema" => Some(Draft::V7),
            "draft/2019-09/schema" => Some(Draft::V2019),
            "draft/2020-12/schema" | "schema" => Some(Draft::V2020),
            _ => None,
        }
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Draft::V4 { "id" } else { "$id" }
    }

    pub fn ignores_siblings_of_ref(self) -> bool {
        self <= Draft::V7
    }

    pub fn asserts_formats(self) -> bool {
        self <= Draft::V7
    }
}
