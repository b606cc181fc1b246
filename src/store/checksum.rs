//! A checksum of what a JSON document says, not of how it is laid out.
//!
//! It is the CRC-32 of a canonical text: no spaces, keys sorted, a comma after every item, and each
//! float as its bits, since libraries differ, between versions too, in how they print one.
//! That text is never built, nor is a tree of the document, so a damaged file costs little memory.

use crc32fast::Hasher;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, io};

/// Writes `48.0` and `1e15` as integers, since tools that re-indent JSON turn one into the other.
pub(super) fn normalise_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            if let Some(integer) = number.as_f64().and_then(whole_number) {
                *value = integer.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(normalise_numbers),
        Value::Object(entries) => entries.values_mut().for_each(normalise_numbers),
        _ => {}
    }
}

pub(super) fn whole_number(float: f64) -> Option<i64> {
    (float.abs() <= (1_u64 << 53) as f64 && (float as i64 as f64).to_bits() == float.to_bits()).then_some(float as i64)
}

/// Covers all of a document but its own key `checksum`.
pub(super) fn checksum<'de, D: Deserializer<'de>>(document: D) -> Result<String, D::Error> {
    let mut hasher = Hasher::new();
    Canonical { hasher: &mut hasher, is_root: true }.deserialize(document)?;
    Ok(format!("crc32:{:08x}", hasher.finalize()))
}

/// Adds one value's canonical text to a checksum.
struct Canonical<'a> {
    hasher: &'a mut Hasher,
    is_root: bool,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Canonical<'a> {
    fn inner(hasher: &'a mut Hasher) -> Self {
        Self { hasher, is_root: false }
    }

    fn scalar<E: serde::de::Error>(self, value: impl Serialize) -> Result<(), E> {
        serde_json::to_writer(self, &value).map_err(E::custom)
    }
}

impl io::Write for Canonical<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Canonical<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(Canonical { hasher: &mut *self.hasher, is_root: self.is_root })?;
        self.hasher.update(b",");
        Ok(())
    }
}

impl<'de> Visitor<'de> for Canonical<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: serde::de::Error>(self) -> Result<(), E> {
        self.scalar(())
    }

    fn visit_bool<E: serde::de::Error>(self, value: bool) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_i64<E: serde::de::Error>(self, value: i64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_str<E: serde::de::Error>(self, value: &str) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_f64<E: serde::de::Error>(self, value: f64) -> Result<(), E> {
        if let Some(integer) = whole_number(value) {
            return self.scalar(integer);
        }
        self.hasher.update(format!("0x{:016x}", value.to_bits()).as_bytes());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.hasher.update(b"[");
        while items.next_element_seed(Canonical::inner(self.hasher))?.is_some() {}
        self.hasher.update(b"]");
        Ok(())
    }

    /// The CRCs of two texts give that of both, so each value is reduced to its own before sorting.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut sorted = BTreeMap::new();
        while let Some(Key(key)) = entries.next_key()? {
            let mut value = Hasher::new();
            entries.next_value_seed(Canonical::inner(&mut value))?;
            if !(self.is_root && key == "checksum") {
                sorted.insert(key, value);
            }
        }
        self.hasher.update(b"{");
        for (key, value) in sorted {
            Canonical::inner(self.hasher).scalar::<A::Error>(key)?;
            self.hasher.update(b",");
            self.hasher.combine(&value);
        }
        self.hasher.update(b"}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_canonical_text_ignores_layout_and_spelling() {
        let canonical = r#"{"a",[48,0x3fe0000000000000,0x8000000000000000,],"b",{"checksum",null,"é\n",-1,},},"#;
        let expected = format!("crc32:{:08x}", crc32fast::hash(canonical.as_bytes()));
        for json in [
            r#"{"b": {"\u00e9\u000a": -1.0, "checksum": null}, "checksum": 1, "a": [48.0, 5e-1, -0.0]}"#,
            "{\r\n\t\"a\":[48,0.5,-0.0],\"b\":{\"checksum\":null,\"é\\n\":-1}}",
        ] {
            assert_eq!(checksum(&mut serde_json::Deserializer::from_str(json)).unwrap(), expected);
            assert_eq!(checksum(&json.parse::<Value>().unwrap()).unwrap(), expected);
        }
    }
}
