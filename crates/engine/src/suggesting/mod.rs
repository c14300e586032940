//! Suggested tests for the mutants that are alive. Each worker opens the same files as a [`Suggester`], and takes tasks.

mod suggester;

use jarlab_program::names::outermost;
pub use jarlab_suggestion::{SuggestedTest, TestSource, Wish};
pub use suggester::Suggester;

use crate::mutating::{MutantId, MutationResults, Verdict};

/// The mutants of a task share their tests where they can, and one compilation. Each one's check runs the others' tests too.
const MOST_WISHES: usize = 16;

/// What a search came to: a test that compiled, passed on the original and failed on the mutant, or none.
pub type Suggestion = (MutantId, Option<SuggestedTest>);

/// A suggested test that has its place in a class.
pub struct WrittenTest {
    /// `class#method`
    pub id: String,
    pub explanation: String,
}

pub fn wants_test(verdict: Option<Verdict>) -> bool {
    matches!(verdict, Some(Verdict::Survived | Verdict::NotCovered))
}

/// Each task has mutants of one outermost class.
pub fn tasks_for(results: &MutationResults, mutants: &[MutantId]) -> Vec<Vec<Wish>> {
    let subject = |mutant: MutantId| outermost(&results.list.class(mutant).name);
    let classes = mutants.chunk_by(|&one, &other| subject(one) == subject(other));
    let tasks = classes.flat_map(|it| it.chunks(MOST_WISHES));
    let wishes = |task: &[MutantId]| task.iter().map(|&it| Wish::of(results, it)).collect();
    tasks.map(wishes).collect()
}
