//! The way from a test that fails, or does not compile, to its line in the editor.

use jarlab_engine::compiling::{Diagnostic, Failure};
use jarlab_engine::editing::{Choice, FailedTest, FailingLine, TestFile};
use jarlab_web::EditRequest;
use leptos::prelude::*;

use super::{Editing, Lab, MutantPane, Tab};
use crate::widgets::Cursor;

impl Editing {
    pub(super) fn send_failure(self) {
        let failure = self.failure.write_value().take_if(|_| self.is_listening());
        if let Some(test) = failure {
            let applied = self.edits.read_untracked().applied.drafts();
            self.ask(&EditRequest::Locate(test, applied));
        }
    }

    /// Empty until the worker has answered [`Lab::locate`].
    pub fn failing_lines(self, test: &FailedTest) -> Vec<FailingLine> {
        let located = self.located.get().filter(|it| it.0 == *test);
        located.map(|it| it.1).unwrap_or_default()
    }
}

impl Lab {
    /// Asks where in the sources the test failed.
    pub fn locate(self, test: FailedTest) {
        self.editing.failure.set_value(Some(test));
        self.start_compiler();
        self.editing.send_failure();
    }

    /// Those for which the tests' sources were left out when the project was opened, until an edit mends them.
    pub fn errors_of_tests(self) -> Vec<Diagnostic> {
        let report = self.compilation();
        let report = report.filter(|it| it.failure == Some(Failure::Tests));
        report.map(|it| it.errors).unwrap_or_default()
    }

    /// Goes to the editor, with this file in it.
    pub fn edit(self, choice: Choice) {
        self.open_test(choice);
        self.navigate(|route| (route.tab, route.pane) = (Tab::Mutants, MutantPane::Editor));
    }

    /// Column 0 stands for the start of the line's text.
    pub fn edit_at(self, file: TestFile, line: u32, column: u32) {
        let key = file.place.clone();
        self.editing.cursor.set(Some(Cursor { key, line, column }));
        self.edit(Choice::File(file));
    }
}
