//! Patterns, formats and encodings.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Comparison, DRAFT_7, DRAFT_2020, DRAFTS, in_draft, pick, scaled};

/// Each seed, and texts that are an edit or two away from one.
fn near(seeds: &[&str], count: u64) -> Vec<Value> {
    let alphabet: Vec<char> = "01269aAzZT-+.:/@#?%~=[]{}\"\\ *,é".chars().collect();
    let mut rng = Rng::with_seed(1);
    let mut texts: Vec<Value> = seeds.iter().map(|seed| json!(seed)).collect();
    for _ in 0..count {
        let mut text: Vec<char> = pick(&mut rng, seeds).chars().collect();
        for _ in 0..rng.u8(1..3) {
            let at = rng.usize(..=text.len());
            if at < text.len() && rng.bool() {
                text.remove(at);
            }
            if rng.u8(..4) > 0 {
                text.insert(at, pick(&mut rng, &alphabet));
            }
        }
        texts.push(String::from_iter(text).into());
    }
    texts
}

#[test]
fn formats() {
    let uris =
        ["https://u:p@a.example:80/b%20c?d=e#f", "urn:a:b", "//[::1]/a", "../a", "x://[v1.a]"];
    let formats: [(&str, &[&str]); 18] = [
        ("date", &["2024-02-29", "1900-02-28", "2026-11-30"]),
        ("time", &["23:59:60Z", "01:29:60+01:30", "12:00:00.5-08:00"]),
        ("date-time", &["2026-12-31T23:59:60Z", "2026-01-02t03:04:05.678+01:00"]),
        ("email", &["a.b+c@d.example", "\"a,b\"@c", "a@[192.0.2.1]", "a@[IPv6:::1]"]),
        ("hostname", &["a-b.example", "ab--c.d", "a"]),
        ("ipv4", &["192.0.2.1"]),
        ("ipv6", &["2001:db8::1", "::ffff:192.0.2.1"]),
        ("uri", &uris),
        ("uri-reference", &uris),
        ("iri", &uris),
        ("iri-reference", &uris),
        ("uri-template", &["/a/{b}{?c,d*}", "{+a.b:12}%20"]),
        ("json-pointer", &["/a~0/~1b", ""]),
        ("relative-json-pointer", &["0#", "12/a~0"]),
        ("uuid", &["no"]),
        ("duration", &["no"]),
        ("idn-email", &["no"]),
        ("int32", &["no"]),
    ];
    let mut comparison = Comparison::default();
    for (format, seeds) in formats {
        let texts = near(seeds, scaled(200));
        for draft in DRAFTS {
            let sample = if draft == DRAFT_7 { &texts[..] } else { &texts[..50] };
            comparison.add(&in_draft(draft, &json!({"format": format})), sample);
        }
    }
    comparison.finish();
}

#[test]
fn content() {
    let texts = near(&["e30=", "YQ==", "PN6Q====", "FDUG====", "7b7D", "{}", ""], 150);
    let mut comparison = Comparison::default();
    for draft in DRAFTS {
        for encoding in ["base64", "base64url", "base32", "base32hex", "base16", "7bit"] {
            let mut schema = in_draft(draft, &json!({"contentEncoding": encoding}));
            comparison.add(&schema, &texts);
            for media_type in ["application/json", "image/png"] {
                schema["contentMediaType"] = media_type.into();
                comparison.add(&schema, &texts);
            }
        }
        comparison.add(&in_draft(draft, &json!({"contentMediaType": "application/json"})), &texts);
    }
    comparison.finish();
}

#[test]
fn patterns() {
    let patterns = r#"
        ^\d+$ ^\D$ ^\w+$ ^\W$ ^\s$ ^\S+$ ^.$ a$ \bb a\B ^[\d\s]+$ ^[^\W_]+$ ^[\s\S]$
        ^\p{L}+$ \P{Lu} \p{Script=Greek} ^[\p{N}a]$ ^\p{Extended_Pictographic}$ \pL \p{Nope}
        ^(?=.*\d)(?!.*b).+$ (?<=a)b (?<!a)b (?<=a+)b ^(a|b)\1$ ^(a)?b\1$ ^(?<x>a)\k<x>$ \2
        \cJ \x61 \u0061 \u{1F600} \0 [\b] \t \/ \- \. \_ \@ \a \e \h \Z \Aa\z (?i)A (?i:A) (?P<x>a)
        [[] [a&&b] [+--] [a-] [-a] [\w-] [\w-.] [a-\d] [b-a] [a\-z] [~~] [[:alpha:]] [\]] ]
        a{2} a{1,} a{1,2}? a{2,1} a{,2} a{ } ( ) [ * a|* (?#x) (?>a) \
        ^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([a-z0-9][a-z0-9\-]*\.)+[a-z]{2,}$
    "#;
    let texts = json!([
        "",
        "a",
        "A",
        "b",
        "aa",
        "ab",
        "aab",
        "a b",
        "a1",
        "12",
        "٣",
        "é",
        "éb",
        "λ",
        "😀",
        "_",
        "-",
        ",",
        ".",
        "[",
        "]",
        "&",
        "~",
        "/",
        " ",
        "\n",
        "a\n",
        "\r",
        "\t",
        "\u{0}",
        "\u{8}",
        "\u{85}",
        "\u{a0}",
        "\u{2028}",
        "\u{feff}",
        "a@b.example",
        "a..b@c.example"
    ]);
    let mut comparison = Comparison::default();
    for pattern in patterns.split_whitespace() {
        for draft in [DRAFT_7, DRAFT_2020] {
            let schema = in_draft(draft, &json!({"pattern": pattern}));
            comparison.add(&schema, texts.as_array().unwrap());
        }
        comparison.add(&in_draft(DRAFT_7, &json!({"format": "regex"})), &[json!(pattern)]);
    }
    comparison.finish();
}
