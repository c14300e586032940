//! A source that has been read.

use bytes::Bytes;
use jarlab_builds::Tree;
use jarlab_program::java_text::{is_word, pieces};
use jarlab_program::names::stem;
use jarlab_program::{Role, StoredFile, limits};
use rustc_hash::FxHashSet;

use crate::header::Header;
use crate::{Diagnostic, Options};

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub place: String,
    pub bytes: Bytes,
    pub header: Header,
    pub stated: Option<Role>,
    /// Whether a library has the source's class, which counts only if the library has all classes of the set.
    pub is_in_library: bool,
    /// Where the source's classes lie, if it is compiled again. The new ones go there too.
    pub old_root: Option<String>,
}

impl SourceFile {
    /// Fills the build's values into the source, if it is a template.
    pub fn filled_in_by(mut self, tree: &Tree) -> SourceFile {
        if let Some(filled) = tree
            .filter
            .as_ref()
            .and_then(|it| it.apply(&self.place, &self.bytes))
        {
            self.bytes = filled.into();
        }
        self
    }

    /// The names and keywords in it.
    pub fn words(&self) -> FxHashSet<String> {
        let text = Options::default().decode(&self.bytes);
        let words: FxHashSet<_> = pieces(&text)
            .map(|it| it.1)
            .filter(|it| is_word(it))
            .collect();
        words.into_iter().map(str::to_owned).collect()
    }
}

pub(crate) fn read(file: &StoredFile, stated: Option<Role>) -> Result<SourceFile, Diagnostic> {
    let place = file.place();
    if file.size() > limits::MAX_CLASS_BYTES {
        let limit = limits::megabytes(limits::MAX_CLASS_BYTES);
        return Err(Diagnostic::about(
            &place,
            format!("This file is over the limit of {limit} for one source."),
        ));
    }
    let bytes = file
        .read()
        .map_err(|it| Diagnostic::about(&place, it.message))?;
    let header = Header::of(&Options::default().decode(&bytes), stem(&place));
    Ok(SourceFile {
        place,
        bytes,
        header,
        stated,
        is_in_library: false,
        old_root: None,
    })
}
