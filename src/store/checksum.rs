//! A checksum of what a JSON document says, not of how it is laid out.

use serde_json::Value;

/// Writes `48.0` and `1e15` as integers, since tools that re-indent JSON turn one into the other.
pub(super) fn normalise_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap_or(f64::NAN);
            if float.abs() <= (1_u64 << 53) as f64 && (float as i64 as f64).to_bits() == float.to_bits() {
                *value = (float as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(normalise_numbers),
        Value::Object(entries) => entries.values_mut().for_each(normalise_numbers),
        _ => {}
    }
}

/// For a value whose numbers are normalised.
pub(super) fn checksum(value: &Value) -> String {
    let mut text = Vec::new();
    write_canonical(value, &mut text);
    format!("crc32:{:08x}", crc32fast::hash(&text))
}

/// No spaces, keys sorted, a comma after every item, and each float as its bits: libraries differ,
/// between versions too, in how they print one.
fn write_canonical(value: &Value, text: &mut Vec<u8>) {
    match value {
        Value::Array(items) => {
            text.push(b'[');
            items.iter().for_each(|item| write_canonical(item, text));
            text.push(b']');
        }
        Value::Object(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|&(key, _)| key);
            text.push(b'{');
            for (key, value) in entries {
                write_canonical(&key.as_str().into(), text);
                write_canonical(value, text);
            }
            text.push(b'}');
        }
        Value::Number(number) if number.is_f64() => {
            text.extend(format!("0x{:016x}", number.as_f64().unwrap_or(f64::NAN).to_bits()).bytes());
        }
        // A scalar cannot fail to go into a vector.
        scalar => drop(serde_json::to_writer(&mut *text, scalar)),
    }
    text.push(b',');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(json: &str) -> String {
        let (mut value, mut text) = (serde_json::from_str(json).unwrap(), Vec::new());
        normalise_numbers(&mut value);
        write_canonical(&value, &mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn the_canonical_text_ignores_layout_and_spelling() {
        let expected = r#"{"a",[48,0x3fe0000000000000,0x8000000000000000,],"b",null,},"#;
        assert_eq!(canonical(r#"{"b": null, "a": [48.0, 5e-1, -0.0]}"#), expected);
        assert_eq!(canonical("{\r\n\t\"a\":[48,0.5,-0.0],\"b\":null}"), expected);
    }
}
