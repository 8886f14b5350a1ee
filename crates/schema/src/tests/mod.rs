//! Most tests hold the answers to those of the `jsonschema` crate.

mod cases;
mod generated;
mod limits;
mod random;
mod strings;

use fastrand::Rng;
use serde_json::Value;

use crate::Schema;

const DRAFT_4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_6: &str = "http://json-schema.org/draft-06/schema#";
const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
const DRAFT_2019: &str = "https://json-schema.org/draft/2019-09/schema";
const DRAFT_2020: &str = "https://json-schema.org/draft/2020-12/schema";
const DRAFTS: [&str; 5] = [DRAFT_4, DRAFT_6, DRAFT_7, DRAFT_2019, DRAFT_2020];

/// Collects every disagreement with `jsonschema`, so that a failure shows the simplest ones.
#[derive(Default)]
struct Comparison {
    disagreements: Vec<String>,
    accepted: usize,
    rejected: usize,
}

impl Comparison {
    fn add(&mut self, schema: &Value, instances: &[Value]) {
        let (ours, oracle) = match (Schema::new(schema), jsonschema::validator_for(schema)) {
            (Ok(ours), Ok(oracle)) => (ours, oracle),
            (Err(_), Err(_)) => return,
            (Err(error), Ok(_)) => return self.note(schema, format!("only we refuse: {error}")),
            (Ok(_), Err(error)) => return self.note(schema, format!("only it refuses: {error}")),
        };
        for instance in instances {
            match (ours.validate(instance), oracle.is_valid(instance)) {
                (Ok(()), true) => self.accepted += 1,
                (Ok(()), false) => self.note(schema, format!("only we accept {instance}")),
                (Err(error), true) => {
                    self.note(schema, format!("only we reject {instance}: {error}"))
                }
                (Err(error), false) => {
                    self.rejected += 1;
                    // Of several faults, either validator may report any.
                    let mut faults = oracle.iter_errors(instance);
                    if !faults.any(|fault| fault.instance_path().as_str() == error.path()) {
                        self.note(
                            schema,
                            format!("only we blame `{}` in {instance}", error.path()),
                        );
                    }
                }
            }
        }
    }

    fn note(&mut self, schema: &Value, disagreement: String) {
        self.disagreements.push(format!("{schema}: {disagreement}"));
    }

    #[track_caller]
    fn finish(mut self) {
        let count = self.disagreements.len();
        self.disagreements.sort_by_key(String::len);
        self.disagreements.truncate(40);
        println!("both accept {} and reject {}", self.accepted, self.rejected);
        assert!(count == 0, "{count} disagreements:\n{}", self.disagreements.join("\n"));
        assert!(self.accepted > 0 && self.rejected > 0, "the cases are one-sided");
    }
}

fn in_draft(draft: &str, schema: &Value) -> Value {
    let mut schema = schema.clone();
    schema["$schema"] = draft.into();
    schema
}

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

/// `SCHEMA_TEST_SCALE=100` makes the random tests run a hundred times as many cases.
fn scaled(cases: u64) -> u64 {
    cases * std::env::var("SCHEMA_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}
