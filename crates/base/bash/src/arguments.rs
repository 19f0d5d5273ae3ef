//! Sorts arguments into flags and operands as `getopt` does, to ask what a command will do.

use tenter_text::listed;

use crate::Word;

/// Arguments with `-rf` taken apart and the values of flags set aside.
#[derive(Debug, Default)]
pub struct Arguments<'a> {
    flags: Vec<(String, Option<Word>)>,
    /// The letters among the flags that take no value, which are kept only once.
    plain_letters: Vec<char>,
    /// What is neither a flag nor a flag's value.
    pub operands: Vec<&'a Word>,
    /// How many operands came before `--`, if there is one.
    pub separator: Option<usize>,
}

impl<'a> Arguments<'a> {
    /// Reads flags from anywhere before `--`. Those listed in `valued` take a value.
    pub fn parse(mut words: &'a [Word], valued: &str) -> Self {
        let mut arguments = Self::default();
        loop {
            words = arguments.read_flags(words, valued);
            match words.split_first() {
                Some((operand, rest)) if arguments.separator.is_none() => {
                    arguments.operands.push(operand);
                    words = rest;
                }
                _ => break,
            }
        }
        arguments.operands.extend(words);
        arguments
    }

    /// Reads the flags before the first operand, and gives the words from there on.
    pub fn parse_leading(words: &'a [Word], valued: &str) -> (Self, &'a [Word]) {
        let mut arguments = Self::default();
        let rest = arguments.read_flags(words, valued);
        (arguments, rest)
    }

    fn read_flags(&mut self, mut words: &'a [Word], valued: &str) -> &'a [Word] {
        while let Some((word, rest)) = words.split_first()
            && word.text.starts_with('-')
            && word.text != "-"
        {
            words = rest;
            if word.text == "--" {
                self.separator = Some(self.operands.len());
                break;
            } else if word.text.starts_with("--") {
                self.read_long_flag(word, &mut words, valued);
            } else {
                self.read_letters(word, &mut words, valued);
            }
        }
        words
    }

    fn read_long_flag(&mut self, word: &Word, rest: &mut &[Word], valued: &str) {
        self.flags.push(match word.text.split_once('=') {
            Some((name, value)) => (name.to_owned(), Some(word.with_text(value))),
            None if listed(valued, &word.text) => {
                (word.text.clone(), rest.split_off_first().cloned())
            }
            None => (word.text.clone(), None),
        });
    }

    fn read_letters(&mut self, word: &Word, rest: &mut &[Word], valued: &str) {
        for (position, letter) in word.text.char_indices().skip(1) {
            if self.plain_letters.contains(&letter) || !letter.is_ascii() {
                continue;
            }
            let name = format!("-{letter}");
            if listed(valued, &name) {
                let value = match &word.text[position + 1..] {
                    "" => rest.split_off_first().cloned(),
                    attached => Some(word.with_text(attached)),
                };
                return self.flags.push((name, value));
            }
            self.flags.push((name, None));
            self.plain_letters.push(letter);
        }
    }

    /// Whether one of the blank-separated `names` is given. Long ones may be abbreviated.
    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|(given, _)| {
            let may_be_short_for = |name: &str| given.len() > 3 && name.starts_with(given.as_str());
            names.split_ascii_whitespace().any(|name| name == given || may_be_short_for(name))
        })
    }

    /// The flags as they were named, with combined letters taken apart.
    pub fn flag_names(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().map(|(name, _)| name.as_str())
    }

    /// The values given to any of the blank-separated `names`.
    pub fn values(&self, names: &'static str) -> impl Iterator<Item = &Word> {
        self.flags.iter().filter(|(name, _)| listed(names, name)).flat_map(|(_, value)| value)
    }

    /// The text of the operand at `position`, or nothing.
    pub fn operand(&self, position: usize) -> &'a str {
        self.operands.get(position).map_or("", |word| &word.text)
    }
}
