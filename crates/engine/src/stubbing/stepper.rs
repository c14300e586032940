//! Runs the tests of a step twice: on the real classes, to record the later ones' answers, and then on stubs of those.

use std::collections::BTreeMap;

use bytes::Bytes;
use jarlab_builds::Documents;
use jarlab_program::{InputFile, Program, Role};
use jarlab_runner::Pauses;
use jarlab_stubs::{Integration, RECORDER_SOURCES, REPLAY_SOURCES, Recording};

use super::step_run::settle;
use super::{StepClass, StepRequest, StepRun};
use crate::compiling::{ClassPath, Javac, Job, Layout, Options, Processors, source};
use crate::sliced::{compile_classes, next_event};
use crate::testing::{Event, Packs, Runner, TestResult, TestSettings, open_program, suite_of};
use crate::{EngineError, Sliced};

/// Files for the class path, each after its path there.
type Files = Vec<(String, Bytes)>;

pub struct Stepper {
    program: Program,
    settings: TestSettings,
    runner: Runner,
    javac: Javac,
    /// The recorder's class files, once they are compiled.
    recorder: Files,
    pauses: Pauses,
}

impl Stepper {
    pub fn open(
        files: &[InputFile],
        roles: &BTreeMap<String, Role>,
        settings: TestSettings,
        packs: Packs,
    ) -> Result<Sliced<Stepper, Result<StepRun, String>>, EngineError> {
        let (program, pauses) = (open_program(files, roles)?, Pauses::default());
        let stepper = Stepper {
            runner: Runner::new(suite_of(&program, settings.clone())?, packs.clone()),
            javac: Javac::new(packs),
            recorder: Files::new(),
            pauses: pauses.clone(),
            program,
            settings,
        };
        Ok(Sliced::new(stepper, pauses))
    }

    pub async fn run(&mut self, request: &StepRequest) -> Result<StepRun, String> {
        let StepRequest { order, step, .. } = request;
        let class = step.checked_sub(1).and_then(|it| order.get(it));
        let class = class.ok_or_else(|| {
            format!(
                "The order has the steps 1 to {}, and no step {step}.",
                order.len()
            )
        })?;
        let integration = Integration::new(&self.program, order);
        let classes = self.runner.suite.classes.iter().map(|it| StepClass {
            first_step: integration.first_step_of(&it.name),
            class: it.clone(),
            tests: Vec::new(),
        });
        let mut run = StepRun {
            step: *step,
            class: class.clone(),
            classes: classes.collect(),
            ..StepRun::default()
        };
        if run.due().next().is_some() {
            self.run_due_tests(&integration, &mut run).await?;
        }
        run.classes.sort_by_key(|it| it.first_step);
        run.recordings.retain(|_| request.keeps_recordings);
        Ok(run)
    }

    /// The run's classes are in the order of the suite.
    async fn run_due_tests(
        &mut self,
        integration: &Integration,
        run: &mut StepRun,
    ) -> Result<(), String> {
        let due = Vec::from_iter(
            (0..run.classes.len()).filter(|&it| run.classes[it].first_step <= run.step),
        );
        let names = Vec::from_iter(run.due().map(|it| it.class.name.as_str()));
        let mut recording = Recording::new(integration, run.step, &names);
        let later = Vec::from_iter(recording.later_classes());
        if later.is_empty() {
            self.substitute(&[], &[])?;
            for index in due {
                run.classes[index].tests = self.run_class(index, None).await?;
            }
            return Ok(());
        }

        if self.recorder.is_empty() {
            self.recorder = self.compile(RECORDER_SOURCES.iter().copied()).await?;
        }
        let rewritten = recording.rewritten_classes();
        let mut files = self.recorder.clone();
        files.extend(
            rewritten
                .iter()
                .map(|it| (format!("{}.class", it.0), it.1.clone())),
        );
        self.substitute(
            &Vec::from_iter(rewritten.iter().map(|it| it.0.as_str())),
            &files,
        )?;
        let mut recorded = Vec::new();
        for index in due {
            recording.start_run();
            let tests = self.run_class(index, Some(&mut recording)).await?;
            recorded.push((index, tests, recording.is_cut_short));
        }

        (run.stubs, run.recordings) = recording.finish();
        let stubs = run
            .stubs
            .stubs
            .iter()
            .map(|it| (it.path.as_str(), it.text.as_str()));
        let mut files = match run.stubs.stubs.is_empty() {
            true => Files::new(),
            false => {
                self.compile(stubs.chain(REPLAY_SOURCES.iter().copied()))
                    .await?
            }
        };
        files.extend(
            run.recordings
                .iter()
                .map(|it| (it.0.clone(), it.1.clone().into())),
        );
        self.substitute(&later, &files)?;
        for (index, real, is_cut_short) in recorded {
            let replayed = self.run_class(index, None).await?;
            let settled = real
                .into_iter()
                .map(|it| settle(it, &replayed, is_cut_short));
            run.classes[index].tests = settled.collect();
        }
        Ok(())
    }

    fn substitute(&mut self, removed: &[&str], added: &[(String, Bytes)]) -> Result<(), String> {
        let suite = suite_of(&self.program, self.settings.clone()).map_err(|it| it.to_string())?;
        self.runner.renew(suite.with_substitutes(removed, added));
        Ok(())
    }

    async fn compile(
        &mut self,
        sources: impl Iterator<Item = (&str, &str)>,
    ) -> Result<Files, String> {
        // The stubs of all modules are compiled together, so they see what a project without a build does: everything.
        let no_build = Layout {
            modules: Vec::new(),
            problems: Vec::new(),
            documents: Documents(BTreeMap::new()),
        };
        let job = Job {
            sources: sources.map(|(path, text)| source(path, text)).collect(),
            options: Options::default(),
            class_path: ClassPath::of(&self.program, &no_build, ""),
            processors: Processors::default(),
        };
        let classes = compile_classes(&mut self.javac, job, &self.pauses).await;
        let classes = classes
            .map_err(|it| format!("The stubs do not compile. A library may be missing.\n{it}"))?;
        Ok(classes
            .into_iter()
            .map(|it| (format!("{}.class", it.name), it.bytes))
            .collect())
    }

    async fn run_class(
        &mut self,
        class: usize,
        mut recording: Option<&mut Recording<'_>>,
    ) -> Result<Vec<TestResult>, String> {
        let (runner, mut tests) = (&mut self.runner, Vec::new());
        runner.start(class);
        while let Some(event) = next_event(runner, &self.pauses).await? {
            if let Some(message) = runner.take_message() {
                let answer = recording.as_mut().map(|it| it.hear(&message));
                runner.answer(answer.unwrap_or_default());
            }
            if let Event::Ended(test) = event {
                tests.push(*test);
            }
        }
        Ok(tests)
    }
}
