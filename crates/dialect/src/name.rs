//! The alphabet of tool names and call ids.

/// Whether it matches `^[a-zA-Z0-9_-]+$`.
pub fn is_plain(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
