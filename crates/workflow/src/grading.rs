//! Grades hand-ins on a pool of workers. The grades outlive their reference, so that a student's project can be opened.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use jarlab_engine::choices::Provenance;
use jarlab_engine::grading::{Grade, Gradebook, HandIn};
use jarlab_worker::{
    AnalystReply, AnalystRequest, File, Inputs, Job, Plan, TesterReply, TesterRequest,
};

use crate::host::{ANALYST_DIED, Host, Task};
use crate::pool::{Pool, PoolNews};
use crate::{GradeCommand, Project};

const WORKERS_DIED: &str = "Two workers stopped on this hand-in, most likely for lack of memory.";

#[derive(Default)]
pub struct Grading {
    pub book: Arc<Gradebook>,
    /// Why the grading could not go on.
    pub failure: Option<String>,
    /// The project that was open when the grading began.
    reference: Option<(Inputs, Job)>,
    hand_ins: Vec<HandIn<File>>,
    splitting: Option<Task<Result<Vec<HandIn<File>>, String>>>,
    /// Indexes of the hand-ins, each with whether a worker has died on it.
    waiting: VecDeque<(usize, bool)>,
    /// By seat.
    under_way: BTreeMap<usize, (usize, bool)>,
    pool: Option<Pool>,
    laying_out: Option<Task<Result<Vec<File>, String>>>,
}

impl Grading {
    pub fn is_busy(&self) -> bool {
        self.splitting.is_some() || self.pool.is_some()
    }

    /// How many hand-ins there are, with or without a grade.
    pub fn total(&self) -> usize {
        self.hand_ins.len()
    }

    pub(crate) fn obey(&mut self, host: &Host, project: Option<&Project>, command: GradeCommand) {
        let own_host = host.clone();
        match (command, project) {
            (GradeCommand::Start(_), None) => {}
            (GradeCommand::Start(files), Some(project)) => {
                let splitting = host.spawn(async move {
                    match own_host
                        .ask_analyst(AnalystRequest::SplitHandIns(files))
                        .await?
                    {
                        AnalystReply::HandIns(none) if none.is_empty() => {
                            Err("There are no hand-ins in what you chose.".to_owned())
                        }
                        AnalystReply::HandIns(hand_ins) => Ok(hand_ins),
                        _ => Err(ANALYST_DIED.to_owned()),
                    }
                });
                let choices = project.choices();
                let provenance = Provenance::default()
                    .with_tests(&choices.tests)
                    .with_mutants(&choices.mutants);
                *self = Grading {
                    book: Gradebook {
                        title: project.title(),
                        is_of_exercise: project.exercising.exercise.is_some(),
                        provenance: provenance.brief(),
                        ..Gradebook::default()
                    }
                    .into(),
                    reference: Some(project.as_reference()),
                    splitting: Some(splitting),
                    ..Grading::default()
                };
            }
            (GradeCommand::Cancel, _) => (self.splitting, self.pool) = (None, None),
            (GradeCommand::Export(format), _) => {
                let request = AnalystRequest::ExportGrades(format, Gradebook::clone(&self.book));
                host.detach(async move { own_host.offer(own_host.export(request).await) });
            }
            (GradeCommand::Open(name), _) => {
                let hand_in = self.hand_ins.iter().find(|it| it.name == name).cloned();
                self.laying_out = hand_in
                    .and_then(|it| Some(host.spawn(students_project(self.open_pool(host)?, it))));
            }
        }
    }

    fn open_pool(&self, host: &Host) -> Option<Pool> {
        let (inputs, job) = self.reference.clone()?;
        Some(Pool::open(host, inputs, job))
    }

    /// Gives the files of a student's project that is to be opened.
    pub(crate) fn advance(&mut self, host: &Host) -> Option<Vec<File>> {
        match Task::take_outcome(&mut self.splitting) {
            Some(Ok(hand_ins)) => {
                self.waiting = (0..hand_ins.len()).map(|it| (it, false)).collect();
                let mut pool = self.open_pool(host)?;
                pool.ask_for_plan();
                pool.fill(hand_ins.len());
                (self.hand_ins, self.pool) = (hand_ins, Some(pool));
            }
            Some(Err(reason)) => self.failure = Some(reason),
            None => {}
        }
        self.hear_workers();
        self.hand_out();
        Task::take_outcome(&mut self.laying_out)?
            .map_err(|it| host.notify(Some(it)))
            .ok()
    }

    fn hear_workers(&mut self) {
        while let Some(pool) = &mut self.pool
            && let Some(news) = pool.take_news()
        {
            let grade = match news {
                PoolNews::Reply(_, TesterReply::Planned(Plan::Catalogue(list))) => {
                    Arc::make_mut(&mut self.book).mutants = list;
                    None
                }
                PoolNews::Reply(seat, TesterReply::Graded(grade)) => {
                    self.under_way.remove(&seat).map(|_| *grade)
                }
                PoolNews::Reply(..) => None,
                PoolNews::Replaced { seat, was_ready } => match self.under_way.remove(&seat) {
                    Some((index, true)) if was_ready => Some(Grade::of_problem(
                        self.hand_ins[index].name.clone(),
                        WORKERS_DIED.to_owned(),
                    )),
                    task => {
                        self.waiting.extend(
                            task.map(|(index, has_failed)| (index, has_failed || was_ready)),
                        );
                        None
                    }
                },
                PoolNews::Stopped(reason) => {
                    (self.failure, self.pool) = (Some(reason), None);
                    return;
                }
            };
            if let Some(grade) = grade {
                pool.note_ended_task();
                let grades = &mut Arc::make_mut(&mut self.book).grades;
                grades.insert(
                    grades.partition_point(|it| it.name < grade.name),
                    grade.into(),
                );
            }
        }
    }

    /// The rows name their mutants by number, so the work starts once the list is there.
    fn hand_out(&mut self) {
        let Some(pool) = self.pool.as_ref().filter(|it| !it.awaits_plan()) else {
            return;
        };
        for seat in 0..pool.size() {
            if !self.under_way.contains_key(&seat)
                && let Some(task) = self.waiting.pop_front()
            {
                pool.send(seat, TesterRequest::Grade(self.hand_ins[task.0].clone()));
                self.under_way.insert(seat, task);
            }
        }
        self.pool.take_if(|_| self.under_way.is_empty());
    }
}

async fn students_project(mut pool: Pool, hand_in: HandIn<File>) -> Result<Vec<File>, String> {
    pool.send(0, TesterRequest::ProjectOf(hand_in));
    match pool.next_news().await {
        PoolNews::Reply(_, TesterReply::StudentsProject(files)) => files,
        PoolNews::Stopped(reason) => Err(reason),
        _ => Err("The hand-in could not be opened, most likely for lack of memory.".to_owned()),
    }
}
