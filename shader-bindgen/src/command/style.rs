//! Colour, on a terminal only.

use std::{env, io::IsTerminal};

#[derive(Clone, Copy)]
pub struct Style {
    is_colored: bool,
}

impl Style {
    pub fn of(stream: &impl IsTerminal) -> Self {
        let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self { is_colored: stream.is_terminal() && !is_unwanted }
    }

    fn paint(self, code: u8, text: &str) -> String {
        if self.is_colored { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }

    pub fn bold(self, text: &str) -> String {
        self.paint(1, text)
    }

    pub fn red(self, text: &str) -> String {
        self.paint(31, text)
    }

    pub fn yellow(self, text: &str) -> String {
        self.paint(33, text)
    }

    /// Neighbours in a list get different colours.
    pub fn numbered(self, index: usize, text: &str) -> String {
        self.paint([36, 32, 35, 34][index % 4], text)
    }
}
