//! How much of one text stands in another, however it is cut, wrapped or spaced there.

use std::collections::HashMap;

/// This many words in a row are no chance.
const RUN: usize = 5;
/// A longer word is filler or data, which may be cut anywhere, so it is taken by its characters.
const LONGEST_WORD: usize = 40;
/// Scripts from here on put no spaces between words.
const FIRST_WIDE: char = '\u{2e80}';

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    chars: usize,
    /// The characters between it and the word before.
    gap: usize,
    /// The rest of its text.
    after: &'a str,
}

/// A text whose words can be looked for.
pub struct Source<'a> {
    text: &'a str,
    words: Vec<Word<'a>>,
    run: usize,
    /// Where each run of words first starts.
    starts: HashMap<Vec<&'a str>, usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words(text.trim());
        // Rare characters that do not repeat are known one by one, in any order.
        let mut distinct: Vec<&str> = words.iter().map(|word| word.text).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let is_rare =
            distinct.len() == words.len() && distinct.iter().all(|word| word.starts_with(is_wide));
        let run = if is_rare { 1 } else { RUN.min(words.len()).max(1) };
        let mut starts = HashMap::new();
        for (at, window) in words.windows(run).enumerate() {
            starts.entry(window.iter().map(|word| word.text).collect()).or_insert(at);
        }
        Self { text: text.trim(), words, run, starts }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// A place for each word, for [`Self::count_in`] to mark.
    pub fn unseen(&self) -> Vec<bool> {
        vec![false; self.words.len()]
    }

    /// The characters of the source that `text` holds, second copies included. It marks their words
    /// in `seen`. What stands between two words counts only as far as both texts have it.
    pub fn count_in(&self, text: &str, seen: &mut [bool]) -> usize {
        let found = words(text);
        let texts: Vec<&str> = found.iter().map(|word| word.text).collect();
        let mut counted = vec![0; found.len()];
        for (at, window) in texts.windows(self.run).enumerate() {
            let Some(&start) = self.starts.get(window) else { continue };
            for offset in 0..self.run {
                let (here, there) = (found[at + offset], self.words[start + offset]);
                let gap = if offset == 0 { 0 } else { here.gap.min(there.gap) };
                let is_last = start + offset + 1 == self.words.len();
                let signs = here.after.chars().zip(there.after.chars());
                let tail = signs.take_while(|(here, there)| is_last && here == there).count();
                counted[at + offset] = counted[at + offset].max(gap + here.chars + tail);
                seen[start + offset] = true;
            }
        }
        // Only a whole copy is sure to have the signs before its first word.
        let whole = text.matches(self.text).count() * self.text.chars().count();
        counted.iter().sum::<usize>().max(whole)
    }

    /// The characters of the words that are marked.
    pub fn count_seen(&self, seen: &[bool]) -> usize {
        let follows = |at: usize| at > 0 && seen[at - 1];
        let marked = self.words.iter().enumerate().filter(|(at, _)| seen[*at]);
        marked.map(|(at, word)| word.chars + if follows(at) { word.gap } else { 0 }).sum()
    }
}

fn is_wide(character: char) -> bool {
    character >= FIRST_WIDE && !character.is_whitespace()
}

fn words(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut gap, mut rest) = (Vec::new(), 0, text);
    while let Some(first) = rest.chars().next() {
        let end = if first.is_alphanumeric() && !is_wide(first) {
            rest.find(|character: char| !character.is_alphanumeric() || is_wide(character))
                .unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (word, after) = rest.split_at(end);
        if first.is_alphanumeric() || is_wide(first) {
            let chars = word.chars().count();
            let pieces = if chars > LONGEST_WORD {
                word.split_inclusive(|_| true).collect()
            } else {
                vec![word]
            };
            for text in pieces {
                words.push(Word {
                    text,
                    chars: text.chars().count(),
                    gap: std::mem::take(&mut gap),
                    after,
                });
            }
        } else {
            gap += 1;
        }
        rest = after;
    }
    words
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const TEXT: &str = "The ladder is in the barn, behind the wagon.";

    #[rstest]
    #[case(TEXT, 44)]
    #[case("<answer>The ladder is in the barn, behind the wagon.</answer>", 44)]
    #[case("The ladder is in the barn, beh [cut]", 25)]
    #[case("is in the barn, behind the wagon", 32)]
    #[case("> The ladder is\n> in the barn", 25)]
    #[case("  The ladder is in the barn,\n  behind the wagon.\nEnd", 44)]
    #[case("The^ladder^is^in^the^barn", 25)]
    #[case("The ladder is in the barn. Again: The ladder is in the barn", 50)]
    #[case("The wagon is in the yard, behind the barn.", 0)]
    fn english_is_counted_by_runs_of_words(#[case] text: &str, #[case] count: usize) {
        let source = Source::new(TEXT);
        assert_eq!(source.count_in(text, &mut source.unseen()), count);
    }

    #[test]
    fn a_long_word_is_counted_wherever_it_is_cut() {
        let filler = "x".repeat(5000);
        let source = Source::new(&filler);
        assert_eq!(source.count_in(&filler[..900], &mut source.unseen()), 900);
    }

    #[test]
    fn pages_add_up() {
        let source = Source::new("㐀㐁㐂㐃㐄㐅");
        let mut seen = source.unseen();
        assert_eq!(source.count_in("1: 㐁 㐀", &mut seen), 2);
        assert_eq!(source.count_in("2: 㐁㐂㐃", &mut seen), 3);
        assert_eq!(source.count_seen(&seen), 4);
    }
}
