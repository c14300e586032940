//! Finds the source of a class among the inputs.

use crate::{Program, StoredFile, limits};

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<StoredFile>);

impl Sources {
    pub fn of(program: &Program) -> Sources {
        Sources(program.sources().collect())
    }

    /// The path and the text of `file`, as the `SourceFile` attribute of `class` names it. The class's name
    /// has dots or slashes.
    pub fn read(&self, class: &str, file: &str) -> Option<(String, String)> {
        let package = class.rfind(['.', '/']).map_or("", |end| &class[..=end]);
        let path = package.replace('.', "/") + file;
        let ends_in = |source: &&StoredFile| {
            let root = source.path().strip_suffix(&path);
            root.is_some_and(|it| it.is_empty() || it.ends_with('/'))
        };
        let loose = || self.0.iter().find(|it| it.path() == file);
        let source = self.0.iter().find(ends_in).or_else(loose)?;
        let bytes = source.read_up_to(limits::MAX_CLASS_BYTES)?;
        Some((
            source.path().to_owned(),
            String::from_utf8_lossy(&bytes).into_owned(),
        ))
    }
}
