//! Serde values as JSON, with every number and map key whole.
//!
//! `serde_json` alone writes a NaN as `null` and refuses most map keys. So values pass through
//! CBOR's data model, and what JSON lacks is written as an object with one key that starts with `$`.

use ciborium::Value as Cbor;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use std::io;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// To be read by people and compared: floats are numbers where they can be, and maps are sorted.
    Settings,
    /// Floats are always strings, which no tool will round.
    Tally,
}

pub(super) fn to_json(value: &impl Serialize, role: Role) -> Result<Json, String> {
    encode(Cbor::serialized(value).map_err(message)?, role)
}

pub(super) fn from_json(json: Json) -> Result<Cbor, String> {
    decode(json).ok_or_else(|| "a value is malformed".into())
}

/// Gives a stored value its type. Fails with the reason.
pub fn typed<T: DeserializeOwned>(value: &Cbor) -> Result<T, String> {
    value.deserialized().map_err(message)
}

/// Whether a tally's text is sure to have more than `limit` bytes. It takes no memory to find out.
pub(super) fn is_longer_than(value: &impl Serialize, limit: u64) -> bool {
    // Plain JSON is no longer than ours. CBOR is shorter still, but takes the map keys that JSON refuses.
    match serde_json::to_writer(ByteLimit(limit), value) {
        Ok(()) => false,
        Err(cause) => {
            cause.is_io() || matches!(ciborium::into_writer(value, ByteLimit(limit)), Err(ciborium::ser::Error::Io(_)))
        }
    }
}

/// Discards this many bytes, and then fails.
struct ByteLimit(u64);

impl io::Write for ByteLimit {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn message(ciborium::value::Error::Custom(message): ciborium::value::Error) -> String {
    message
}

fn encode(value: Cbor, role: Role) -> Result<Json, String> {
    let inner = |value| encode(value, role);
    let is_plain_key = |key: &Cbor| key.as_text().is_some_and(|key| !key.starts_with('$'));
    Ok(match value {
        Cbor::Null => Json::Null,
        Cbor::Bool(value) => value.into(),
        Cbor::Text(text) => text.into(),
        Cbor::Integer(integer) => match (u64::try_from(integer), i64::try_from(integer)) {
            (Ok(integer), _) => integer.into(),
            (_, Ok(integer)) => integer.into(),
            _ => json!({ "$integer": i128::from(integer).to_string() }),
        },
        Cbor::Float(float) if float.is_finite() && role == Role::Settings => float.into(),
        Cbor::Float(float) if float.is_nan() => json!({ "$nan": format!("{:016x}", float.to_bits()) }),
        Cbor::Float(float) => json!({ "$float": format!("{float:?}") }),
        Cbor::Bytes(bytes) => json!({ "$bytes": bytes }),
        Cbor::Tag(tag, value) => json!({ "$tag": [tag, inner(*value)?] }),
        Cbor::Array(items) => items.into_iter().map(inner).collect::<Result<_, _>>()?,
        Cbor::Map(entries) if entries.iter().all(|(key, _)| is_plain_key(key)) => {
            let entry = |(key, value): (Cbor, Cbor)| Ok((key.into_text().unwrap_or_default(), inner(value)?));
            Json::Object(entries.into_iter().map(entry).collect::<Result<_, String>>()?)
        }
        Cbor::Map(entries) => {
            let pairs = entries.into_iter().map(|(key, value)| Cbor::Array(vec![key, value]));
            let mut pairs: Vec<Json> = pairs.map(inner).collect::<Result<_, _>>()?;
            if role == Role::Settings {
                pairs.sort_by_cached_key(Json::to_string);
            }
            json!({ "$map": pairs })
        }
        other => return Err(format!("{other:?} has no JSON form")),
    })
}

fn decode(json: Json) -> Option<Cbor> {
    Some(match json {
        Json::Null => Cbor::Null,
        Json::Bool(value) => value.into(),
        Json::String(text) => text.into(),
        Json::Number(number) => {
            let integer = number.as_u64().map(Cbor::from).or_else(|| number.as_i64().map(Cbor::from));
            integer.or_else(|| number.as_f64().map(Cbor::from))?
        }
        Json::Array(items) => Cbor::Array(items.into_iter().map(decode).collect::<Option<_>>()?),
        Json::Object(entries) if entries.len() == 1 && entries.keys().all(|key| key.starts_with('$')) => {
            let (key, value) = entries.into_iter().next()?;
            decode_tagged(&key, value)?
        }
        Json::Object(entries) => Cbor::Map(
            entries.into_iter().map(|(key, value)| Some((key.into(), decode(value)?))).collect::<Option<_>>()?,
        ),
    })
}

fn decode_tagged(key: &str, value: Json) -> Option<Cbor> {
    Some(match key {
        "$integer" => value.as_str()?.parse::<i128>().ok()?.into(),
        "$float" => value.as_str()?.parse::<f64>().ok()?.into(),
        "$nan" => f64::from_bits(u64::from_str_radix(value.as_str()?, 16).ok()?).into(),
        "$bytes" => Cbor::Bytes(serde_json::from_value(value).ok()?),
        "$tag" => {
            let (tag, value) = serde_json::from_value(value).ok()?;
            Cbor::Tag(tag, Box::new(decode(value)?))
        }
        "$map" => {
            let pairs: Vec<(Json, Json)> = serde_json::from_value(value).ok()?;
            Cbor::Map(pairs.into_iter().map(|(key, value)| decode(key).zip(decode(value))).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde::Deserialize;
    use std::collections::BTreeMap;

    fn through_text<T: Serialize + DeserializeOwned>(value: &T) -> T {
        let text = to_json(value, Role::Tally).unwrap().to_string();
        typed(&from_json(serde_json::from_str(&text).unwrap()).unwrap()).unwrap()
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Dot,
        Line(f32),
        Grid { cells: BTreeMap<(i8, bool), Option<char>> },
    }

    #[test]
    fn what_json_lacks_comes_back_whole() {
        let value = (
            [Shape::Dot, Shape::Line(0.1), Shape::Grid { cells: [((-1, true), Some('é')), ((2, false), None)].into() }],
            BTreeMap::from([("$float".to_string(), u128::MAX)]),
            (i128::MIN, i128::from(i64::MIN) - 1, u64::MAX),
        );
        assert_eq!(through_text(&value), value);
    }

    #[test]
    fn length_is_never_overestimated() {
        let plain = vec![(123_456_789, [1.5])];
        let keyed = BTreeMap::from([((1, 2), "a long piece of text")]);
        assert!(!is_longer_than(&plain, to_json(&plain, Role::Tally).unwrap().to_string().len() as u64));
        assert!(!is_longer_than(&keyed, to_json(&keyed, Role::Tally).unwrap().to_string().len() as u64));
        assert!(is_longer_than(&plain, 18) && is_longer_than(&keyed, 18));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(1_000))]

        #[test]
        fn floats_survive_to_the_bit(bits: u64) {
            let floats = [bits, bits >> 12, bits | 0x7ff8 << 48, bits & 1 << 63, bits & 1 << 63 | 0x7ff << 52];
            prop_assert_eq!(through_text(&floats.map(f64::from_bits)).map(f64::to_bits), floats);
        }
    }
}
