//! Texts that share the memory of the starts that they have in common.

use std::hash::BuildHasher;

use foldhash::HashMap;

/// A text costs what is new in it, and at most this much of what is not.
const BLOCK_BYTES: usize = 512;
/// Roughly what a block takes besides its text.
const BLOCK_OVERHEAD: usize = 96;

/// A text, by the index of its last block. None is the empty text.
pub type TextId = Option<usize>;

#[derive(Debug, Default)]
pub struct Texts {
    /// What was new in each text, in one allocation.
    additions: Vec<Box<[u8]>>,
    blocks: Vec<Block>,
    /// By the text before the block, and the hash of the block's bytes.
    index: HashMap<(TextId, u64), usize>,
}

#[derive(Debug)]
struct Block {
    before: TextId,
    addition: usize,
    /// Within the addition. It may fall inside a character.
    offset: usize,
}

impl Texts {
    /// The longest start of `text` that is held already, and the rest.
    pub fn split<'a>(&self, text: &'a str) -> (TextId, &'a [u8]) {
        let (mut start, mut rest) = (None, text.as_bytes());
        for bytes in text.as_bytes().chunks(BLOCK_BYTES) {
            match self.index.get(&self.key(start, bytes)) {
                Some(&block) if self.block(block) == bytes => start = Some(block),
                _ => break,
            }
            rest = &rest[bytes.len()..];
        }
        (start, rest)
    }

    /// Holds the text that `split` gave as `start` and `rest`.
    pub fn add(&mut self, start: TextId, rest: &[u8]) -> TextId {
        let mut text = start;
        let addition = self.additions.len();
        self.additions.push(rest.into());
        for (count, bytes) in rest.chunks(BLOCK_BYTES).enumerate() {
            let block = self.blocks.len();
            self.index.insert(self.key(text, bytes), block);
            self.blocks.push(Block { before: text, addition, offset: count * BLOCK_BYTES });
            text = Some(block);
        }
        text
    }

    pub fn get(&self, mut text: TextId) -> String {
        let mut pieces = Vec::new();
        while let Some(block) = text {
            pieces.push(self.block(block));
            text = self.blocks[block].before;
        }
        pieces.reverse();
        String::from_utf8(pieces.concat()).expect("the blocks were cut from one string")
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.additions.iter().map(|bytes| bytes.len()).sum::<usize>()
            + self.blocks.len() * BLOCK_OVERHEAD
    }

    fn block(&self, block: usize) -> &[u8] {
        let Block { addition, offset, .. } = self.blocks[block];
        let bytes = &self.additions[addition][offset..];
        &bytes[..bytes.len().min(BLOCK_BYTES)]
    }

    fn key(&self, before: TextId, bytes: &[u8]) -> (TextId, u64) {
        (before, self.index.hasher().hash_one(bytes))
    }
}

/// The memory that `Texts::add` takes for `rest`.
pub fn cost(rest: &[u8]) -> usize {
    rest.len() + rest.len().div_ceil(BLOCK_BYTES) * BLOCK_OVERHEAD
}
