//! A tester's part in editing: it finds the tests' sources and compiles them, or has a judge take the edits up.

use std::error::Error;

use jarlab_engine::InputFile;
use jarlab_engine::editing::{Compiler, CompilerEvent, download, with_edits};
use jarlab_engine::mutating::{Judge, Task};
use jarlab_web::serving::{offer, read_all};
use jarlab_web::{Dropped, EditReply, EditRequest};

/// The project as its tests see it.
pub fn read_edited(files: Vec<Dropped>) -> Result<Vec<InputFile>, Box<dyn Error>> {
    Ok(with_edits(read_all(files)?)?)
}

/// `None` if the answer takes work.
pub fn handle(compiler: &mut Compiler, request: EditRequest) -> Option<EditReply> {
    match request {
        EditRequest::Open(choice, edited) => Some(EditReply::Opened(
            compiler.inventory.choose(choice, &edited),
        )),
        EditRequest::Compile(drafts, earlier) => {
            compiler.start(drafts, earlier);
            None
        }
        EditRequest::Locate(test, applied) => {
            let lines = compiler.inventory.failing_lines(&test, &applied);
            Some(EditReply::Located(test, lines))
        }
        EditRequest::Download(drafts) => {
            let file = download(&drafts, &compiler.inventory).map_err(|it| it.to_string());
            Some(EditReply::Offered(file.and_then(offer)))
        }
    }
}

pub fn is_news(event: &CompilerEvent) -> bool {
    *event != CompilerEvent::Working
}

/// Runs a test class for nothing but a warm machine. False if there is no such class.
pub fn rehearse(judge: &mut Judge, class: &str) -> bool {
    let found = judge.suite().classes.iter().position(|it| it.name == class);
    found.map(|it| judge.start(Task::Survey(it))).is_some()
}
