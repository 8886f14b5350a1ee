//! How a result's text becomes content.

#[derive(Clone, Debug, PartialEq)]
pub struct Packing {
    /// Fewer if the text has fewer lines.
    pub blocks: usize,
    /// As resources, in the place of plain text.
    pub is_embedded: bool,
    /// A text that is a JSON object goes as `structuredContent`, and in no block.
    pub is_structured: bool,
    /// The URIs of resource links that follow the text.
    pub links: Vec<String>,
}

impl Packing {
    pub const PLAIN: Self =
        Self { blocks: 1, is_embedded: false, is_structured: false, links: Vec::new() };

    /// The text of each block.
    pub fn split(&self, text: &str) -> Vec<String> {
        let lines: Vec<&str> = text.split('\n').collect();
        lines.chunks(lines.len().div_ceil(self.blocks)).map(|lines| lines.join("\n")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Packing;

    #[test]
    fn blocks_share_out_the_lines_of_a_result() {
        let split = |text, blocks| Packing { blocks, ..Packing::PLAIN }.split(text);
        assert_eq!(split("a\nb\nc", 1), ["a\nb\nc"]);
        assert_eq!(split("a\nb\nc", 2), ["a\nb", "c"]);
        assert_eq!(split("", 5), [""]);
    }
}
