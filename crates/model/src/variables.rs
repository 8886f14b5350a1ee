//! How a process finds the model.

const DUMMY_KEY: &str = "tableread-dummy-key";

/// The variables that point each vendor's SDK at the scripted model.
pub fn model_variables(base_url: &str) -> Vec<(String, String)> {
    [
        ("ANTHROPIC_BASE_URL", base_url),
        ("OPENAI_BASE_URL", &format!("{base_url}/v1")),
        ("GOOGLE_GEMINI_BASE_URL", base_url),
        ("ANTHROPIC_API_KEY", DUMMY_KEY),
        ("OPENAI_API_KEY", DUMMY_KEY),
        ("GEMINI_API_KEY", DUMMY_KEY),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()))
    .into()
}
