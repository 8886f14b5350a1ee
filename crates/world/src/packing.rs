//! How a result's text becomes content.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    /// Fewer if the text has fewer lines.
    pub blocks: usize,
    /// As resources, in the place of plain text.
    pub is_embedded: bool,
}

impl Packing {
    pub const PLAIN: Self = Self { blocks: 1, is_embedded: false };

    /// The text of each block.
    pub fn split(self, text: &str) -> Vec<String> {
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
