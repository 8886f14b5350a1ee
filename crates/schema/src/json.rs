//! JSON values as JSON Schema sees them, where 1 and 1.0 are the same number.

use std::cmp::Ordering;

use serde_json::{Map, Number, Value};

/// Twice what serde_json parses. It bounds every recursion over a value.
pub const MAX_NESTING: usize = 256;

/// How many values `value` holds, itself included. `None` if it has more than `MAX_NESTING` levels.
pub fn size(value: &Value) -> Option<usize> {
    let mut count = 0;
    let mut pending = vec![(value, 1)];
    while let Some((value, level)) = pending.pop() {
        if level > MAX_NESTING {
            return None;
        }
        count += 1;
        match value {
            Value::Array(items) => pending.extend(items.iter().map(|item| (item, level + 1))),
            Value::Object(map) => pending.extend(map.values().map(|field| (field, level + 1))),
            _ => {}
        }
    }
    Some(count)
}

/// The JSON Pointer of the member `key` of the value at `parent`.
pub fn child_path(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

pub fn equal(left: &Value, right: &Value) -> bool {
    compare(left, right).is_eq()
}

pub fn are_unique(items: &[Value]) -> bool {
    let mut sorted: Vec<&Value> = items.iter().collect();
    sorted.sort_by(|left, right| compare(left, right));
    sorted.windows(2).all(|pair| !equal(pair[0], pair[1]))
}

/// An arbitrary total order, so that finding duplicates is not quadratic.
fn compare(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::Number(left), Value::Number(right)) => compare_numbers(left, right),
        (Value::String(left), Value::String(right)) => left.cmp(right),
        (Value::Array(left), Value::Array(right)) => {
            for (left, right) in left.iter().zip(right) {
                let order = compare(left, right);
                if order.is_ne() {
                    return order;
                }
            }
            left.len().cmp(&right.len())
        }
        (Value::Object(left), Value::Object(right)) => {
            for (left, right) in by_name(left).into_iter().zip(by_name(right)) {
                let order = left.0.cmp(right.0).then_with(|| compare(left.1, right.1));
                if order.is_ne() {
                    return order;
                }
            }
            left.len().cmp(&right.len())
        }
        _ => type_name(left).cmp(type_name(right)),
    }
}

/// Another crate in the build may turn on serde_json's `preserve_order`.
fn by_name(map: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut fields: Vec<_> = map.iter().collect();
    fields.sort_by_key(|(name, _)| *name);
    fields
}

pub fn compare_numbers(left: &Number, right: &Number) -> Ordering {
    // Integers above 2^53 that differ can round to the same float.
    let whole = |number: &Number| number.as_i128().unwrap_or(float(number) as i128);
    let rounded = float(left).partial_cmp(&float(right)).unwrap_or(Ordering::Equal);
    rounded.then_with(|| whole(left).cmp(&whole(right)))
}

pub fn is_whole(number: &Number) -> bool {
    float(number).fract() == 0.0
}

/// serde_json reads an integer that 64 bits do not hold as a float.
pub fn is_written_as_integer(number: &Number) -> bool {
    !number.is_f64() || !(i64::MIN as f64..u64::MAX as f64).contains(&float(number))
}

/// Divides the numbers as they are written in decimal, since in binary 0.3 is no multiple of 0.1.
pub fn is_multiple(number: &Number, divisor: &Number) -> bool {
    let (Some((digits, exponent)), Some((divisor_digits, divisor_exponent))) =
        (decimal(number), decimal(divisor))
    else {
        return false;
    };
    if digits == 0 {
        return true;
    }
    if exponent < divisor_exponent || divisor_digits == 0 {
        return false;
    }
    let mut remainder = digits % divisor_digits;
    for _ in divisor_exponent..exponent {
        remainder = remainder * 10 % divisor_digits;
    }
    remainder == 0
}

/// The magnitude as digits, without zeros at the end, and a power of ten.
fn decimal(number: &Number) -> Option<(u128, i32)> {
    let text = match number.as_u64().or(number.as_i64().map(i64::unsigned_abs)) {
        Some(integer) => format!("{integer:e}"),
        None => format!("{:e}", float(number).abs()),
    };
    let (mantissa, exponent) = text.split_once('e')?;
    let digits = mantissa.replace('.', "");
    Some((digits.parse().ok()?, exponent.parse::<i32>().ok()? + 1 - digits.len() as i32))
}

/// Only serde_json's `arbitrary_precision` has numbers that no float holds.
fn float(number: &Number) -> f64 {
    number.as_f64().unwrap_or_else(|| number.to_string().parse().unwrap_or(f64::MAX))
}
