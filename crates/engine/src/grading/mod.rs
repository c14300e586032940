//! Grades hand-ins against a reference project. Each is judged alone, from its sources.

mod exercise_checks;
mod exports;
mod gradebook;
mod grader;
mod hand_ins;
mod machines;
mod reference;
mod work;

pub use exports::GradeExport;
pub use gradebook::{Grade, Gradebook, TestCounts};
pub use grader::Grader;
pub use hand_ins::{HandIn, split_hand_ins};
pub use machines::SharedResults;
