//! The project's exercise. A student's progress is the grade that the teacher would give, from the same grader.

use std::sync::Arc;

use jarlab_engine::choices::Choices;
use jarlab_engine::editing::{Draft, FileChoice};
use jarlab_engine::exercise::{Exercise, FaultVerdict, Stage, Submission};
use jarlab_engine::file_name_of;
use jarlab_engine::grading::{Grade, HandIn};
use jarlab_engine::testing::digest;
use jarlab_store::{CHOICES, EDITS, EXERCISE, write_choices, write_exercise};
use jarlab_worker::{AnalystRequest, Blob, File, Inputs, Job, TesterReply, TesterRequest};

use super::Project;
use crate::host::{Host, Task};
use crate::pool::{Pool, PoolNews};
use crate::{EditCommand, Effect, ExerciseCommand, ProjectCommand};

const FIXED: &str = "The exercise fixes its settings, and takes no marks.";
const NOT_EDITABLE: &str = "The exercise does not allow that edit.";
const NO_SUGGESTIONS: &str = "In this exercise, you write the tests yourself.";

/// A grade, with the worker that can give the next.
type Checked = Result<(Grade, Pool), String>;

#[derive(Default)]
pub struct Exercising {
    pub exercise: Option<Arc<Exercise>>,
    /// Of the work as it was last checked, or why it could not be.
    pub progress: Option<Result<Arc<Grade>, String>>,
    /// The work that `progress` is about, or that is being checked.
    checked: Option<Submission>,
    checking: Option<Task<Checked>>,
    grader: Option<Pool>,
    publishing: Option<Task<()>>,
}

impl Exercising {
    pub fn is_busy(&self) -> bool {
        self.checking.is_some() || self.publishing.is_some()
    }
}

impl Project {
    /// The exercise, if a student is at work on it here.
    pub fn attempt(&self) -> Option<&Exercise> {
        let exercise = self.exercising.exercise.as_deref();
        exercise.filter(|it| it.stage != Stage::Draft && self.host.stores())
    }

    pub fn may_edit_open_file(&self) -> bool {
        let both = self.attempt().zip(self.editing.open.as_ref());
        both.is_none_or(|(exercise, open)| {
            let is_given = !open.is_new || exercise.starting_text(&open.file).is_some();
            exercise.allows_edit(&open.file.path, is_given)
        })
    }

    /// Whether the progress is about other work than the student has run or chosen by now.
    pub fn is_progress_outdated(&self) -> bool {
        let is_checked = self.exercising.checked.as_ref() == Some(&self.submission_as_run());
        self.exercising.checking.is_some() || self.attempt().is_some() && !is_checked
    }

    /// What hand-ins are graded against. Whatever has been typed in an attempt is no part of that.
    pub(crate) fn as_reference(&self) -> (Inputs, Job) {
        let (mut inputs, exercise) = (self.inputs(), self.exercising.exercise.as_deref());
        let mut choices = self.choices.clone();
        if let Some(exercise) = exercise.filter(|it| it.stage != Stage::Draft) {
            (inputs.edits, choices.marks) = (exercise.start.clone(), exercise.marks.clone());
        }
        let job = Job::Grading(choices.into(), exercise.cloned().map(Box::new));
        (inputs, job)
    }

    pub(super) fn objection_to(&self, command: &ProjectCommand) -> Option<&'static str> {
        use ProjectCommand::*;
        let exercise = self.attempt()?;
        let is_free =
            |it: &Choices| (&it.tests, &it.mutants) == (&self.choices.tests, &self.choices.mutants);
        match command {
            Configure(_) | Mark(..) | Ignore(..) | StopIgnoring(_) => Some(FIXED),
            Choose(choices) if !is_free(choices) => Some(FIXED),
            Suggest(_) if !exercise.allows_suggestions => Some(NO_SUGGESTIONS),
            Edit(EditCommand::Type(_)) if !self.may_edit_open_file() => Some(NOT_EDITABLE),
            Edit(EditCommand::Open(
                FileChoice::New(_) | FileChoice::Written(_) | FileChoice::Suggested(_),
            )) if !exercise.allows_new_files => Some(NOT_EDITABLE),
            _ => None,
        }
    }

    pub(super) fn obey_in_exercise(&mut self, command: ExerciseCommand) {
        match (command, self.attempt().cloned()) {
            (ExerciseCommand::Draft(exercise), None) => {
                self.exercising = Exercising::default();
                self.set_exercise(exercise.map(|it| *it));
            }
            (ExerciseCommand::Check, _) => {
                self.exercising.grader = None;
                self.start_check();
            }
            (ExerciseCommand::Publish { is_in_page }, None) => {
                let started = self.publish(is_in_page);
                self.host.notify(started.err().map(str::to_owned));
            }
            (ExerciseCommand::Sign(student), Some(exercise)) => {
                self.set_exercise(Some(Exercise {
                    student,
                    ..exercise
                }));
            }
            (ExerciseCommand::HandIn, Some(exercise)) if exercise.student.trim().is_empty() => {
                self.host.notify(Some("Write your name first.".to_owned()));
            }
            (ExerciseCommand::HandIn, Some(exercise)) => {
                let submission = Submission {
                    student: exercise.student,
                    ..self.submission(self.editing.edits.drafts.clone())
                };
                let (host, request) = (self.host.clone(), AnalystRequest::PackHandIn(submission));
                self.host.notify(None);
                (self.host).detach(async move { host.offer(host.export(request).await) });
            }
            _ => {}
        }
    }

    fn set_exercise(&mut self, exercise: Option<Exercise>) {
        self.change_document(EXERCISE, exercise.as_ref().map(write_exercise));
        self.exercising.exercise = exercise.map(Arc::new);
    }

    fn submission_as_run(&self) -> Submission {
        self.submission(self.editing.edits.applied.drafts())
    }

    fn submission(&self, mut drafts: Vec<Draft>) -> Submission {
        let Some(exercise) = &self.exercising.exercise else {
            return Submission::default();
        };
        drafts.retain(|it| {
            exercise.stage != Stage::Draft && exercise.starting_text(&it.file) != Some(&it.text)
        });
        let order = self.choices.own_order.as_ref().map(|it| it.0.clone());
        let selection = self
            .selecting
            .roster
            .as_ref()
            .zip(self.selecting.choice.as_ref());
        let selection = selection.filter(|_| exercise.goal.selection.is_some());
        Submission {
            student: String::new(),
            exercise: exercise.title.clone(),
            drafts,
            order: order.filter(|_| exercise.goal.order_cost.is_some()),
            selection: selection.map(|(roster, choice)| {
                let tests = choice
                    .picks
                    .iter()
                    .filter_map(|it| roster.tests.get(it.test.index()));
                tests.map(|it| it.id.clone()).collect()
            }),
        }
    }

    fn open_grader(&self) -> Pool {
        let (inputs, job) = self.as_reference();
        Pool::open(&self.host, inputs, job)
    }

    fn start_check(&mut self) {
        let grader = self
            .exercising
            .grader
            .take()
            .unwrap_or_else(|| self.open_grader());
        let submission = self.submission_as_run();
        self.exercising.checking = Some(self.host.spawn(check(grader, submission.clone())));
        self.exercising.checked = Some(submission);
    }

    /// The student's own run goes first.
    pub(super) fn advance_exercise(&mut self) {
        let exercising = &mut self.exercising;
        Task::take_outcome(&mut exercising.publishing);
        if let Some(checked) = Task::take_outcome(&mut exercising.checking) {
            let (grade, grader) =
                checked.map_or_else(|it| (Err(it), None), |it| (Ok(it.0.into()), Some(it.1)));
            (exercising.progress, exercising.grader) = (Some(grade), grader);
        }
        let is_running =
            self.judging.phase.is_busy() || self.testing.phase.is_busy() || self.due_run.is_some();
        if !is_running && self.exercising.checking.is_none() && self.is_progress_outdated() {
            self.start_check();
        }
    }

    fn publish(&mut self, is_in_page: bool) -> Result<(), &'static str> {
        let draft = self
            .exercising
            .exercise
            .as_deref()
            .ok_or("There is no exercise yet.")?;
        if draft.title.trim().is_empty() {
            return Err("Give the exercise a title first.");
        }
        if !self.editing.edits.is_applied() {
            return Err(
                "Some of your edits have not been run. Run or revert them first, under Code.",
            );
        }
        let mut handout = Exercise {
            stage: Stage::Handout,
            start: self.editing.edits.applied.clone(),
            marks: self.choices.marks.clone(),
            ..draft.clone()
        };
        let (choices, mut project) = (write_choices(&self.choices), self.stored.contents());
        handout.id = format!(
            "{:016x}",
            digest((&project.fingerprint, &choices, write_exercise(&handout)))
        );
        project.title = file_name_of(&handout.title);
        project.documents.retain(|it| it.path == EDITS);
        let documents = [(CHOICES, choices), (EXERCISE, write_exercise(&handout))];
        (project.documents).extend(documents.map(|(name, it)| File::new(name, Blob::of(it))));
        let trial = (!handout.faults.is_empty())
            .then(|| check(self.open_grader(), self.submission_as_run()));
        let work = publish(
            self.host.clone(),
            trial,
            AnalystRequest::Pack(project),
            is_in_page,
        );
        self.exercising.publishing = Some(self.host.spawn(work));
        Ok(())
    }
}

async fn check(mut grader: Pool, submission: Submission) -> Checked {
    let files = submission.files().into_iter().map(File::from).collect();
    let name = String::new();
    grader.send(0, TesterRequest::Grade(HandIn { name, files }));
    match grader.next_news().await {
        PoolNews::Reply(_, TesterReply::Graded(grade)) => Ok((*grade, grader)),
        PoolNews::Stopped(reason) => Err(reason),
        _ => Err("The check stopped, most likely for lack of memory.".to_owned()),
    }
}

/// `trial` tells whether the faults can be caught at all.
async fn publish(
    host: Host,
    trial: Option<impl Future<Output = Checked>>,
    request: AnalystRequest,
    is_in_page: bool,
) {
    let file = async {
        if let Some(trial) = trial {
            for (_, verdict) in trial.await?.0.faults {
                if let FaultVerdict::Unusable(reason) = verdict {
                    return Err(reason);
                }
            }
        }
        host.export(request).await
    };
    match file.await {
        Ok(file) if is_in_page => host.emit(Effect::DownloadInPage(file)),
        file => host.offer(file),
    }
}
