//! One line of progress on standard error, if that is a terminal. It is wiped at the end.

use std::io::{self, IsTerminal, Write};

const WIPE: &str = "\r\x1b[K";

pub struct StatusLine {
    is_shown: bool,
}

impl StatusLine {
    pub fn new() -> StatusLine {
        StatusLine {
            is_shown: io::stderr().is_terminal(),
        }
    }

    pub fn show(&self, text: impl FnOnce() -> String) {
        if self.is_shown {
            // A terminal that has gone misses nothing by it.
            _ = write!(io::stderr(), "{WIPE}{}", text());
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.show(String::new);
    }
}
