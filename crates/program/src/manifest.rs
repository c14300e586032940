//! The main section of a JAR's manifest.

use crate::file::File;

pub(crate) const PATH: &str = "META-INF/MANIFEST.MF";

/// Signed JARs list every entry, and still stay far below this.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Default)]
pub(crate) struct Manifest {
    /// Continued lines are joined.
    text: String,
}

impl Manifest {
    /// An unreadable manifest says nothing.
    pub fn read(file: &File) -> Manifest {
        let bytes = file.read_up_to(MAX_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let main_section = text.split("\n\n").next().unwrap_or_default();
        Manifest {
            text: main_section.replace("\n ", ""),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let mut headers = self.text.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = headers.find(|(found, _)| found.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    pub fn is_multi_release(&self) -> bool {
        self.get("Multi-Release")
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}
