//! Searches for tests, compiles them, and runs them in their framework on the original and on their mutants.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use jarlab_program::{InputFile, Role};
use jarlab_suggestion::{Pauses, Searcher};

use super::{SuggestedTest, Suggestion, TestSource, Wish};
use crate::EngineError;
use crate::compiling::{Event, Javac, Output, Source};
use crate::editing::{TestFile, TestSources};
use crate::mutating::{Catalogue, MutantId, MutantSettings};
use crate::testing::{Packs, TestSettings, suite_of};

pub enum SuggesterEvent {
    Working,
    /// Answer with [`Suggester::supply`] for each.
    NeedsPacks(Vec<String>),
    /// One for each wish of the task.
    Done(Vec<Suggestion>),
}

type Work = Pin<Box<dyn Future<Output = (Box<Tools>, Vec<Suggestion>)>>>;

pub struct Suggester {
    /// The work has them while it is under way.
    tools: Option<Box<Tools>>,
    work: Option<Work>,
    pauses: Pauses,
}

struct Tools {
    sources: TestSources,
    searcher: Searcher,
    javac: Javac,
    pauses: Pauses,
}

impl Suggester {
    pub fn open(
        files: &[InputFile],
        roles: &BTreeMap<String, Role>,
        (mutants, tests): (&MutantSettings, TestSettings),
        packs: Packs,
    ) -> Result<Suggester, EngineError> {
        let (sources, pauses) = (TestSources::open(files, roles)?, Pauses::default());
        let program = &sources.program;
        let (catalogue, suite) = (Catalogue::new(program, mutants)?, suite_of(program, tests)?);
        let tools = Tools {
            searcher: Searcher::new(program, catalogue, suite, packs.clone(), pauses.clone()),
            javac: Javac::new(packs),
            pauses: pauses.clone(),
            sources,
        };
        Ok(Suggester {
            tools: Some(tools.into()),
            work: None,
            pauses,
        })
    }

    pub fn supply(&mut self, pack: InputFile) {
        self.pauses.supply(&pack.path, pack.bytes);
    }

    /// The task before it has to be done. The wishes come from [`tasks_for`](super::tasks_for).
    pub fn start(&mut self, wishes: Vec<Wish>) {
        if let Some(mut tools) = self.tools.take() {
            self.work = Some(Box::pin(async move {
                let mut found = tools.suggest(&wishes).await;
                let suggestions = wishes
                    .iter()
                    .map(|it| (it.mutant, found.remove(&it.mutant)));
                (tools, suggestions.collect())
            }));
        }
    }

    /// `None` once the task is done.
    pub fn advance(&mut self) -> Option<SuggesterEvent> {
        let work = self.work.as_mut()?.as_mut();
        let Poll::Ready((tools, suggestions)) = work.poll(&mut Context::from_waker(Waker::noop()))
        else {
            let wanted = Some(self.pauses.take_wanted()).filter(|it| !it.is_empty());
            return Some(wanted.map_or(SuggesterEvent::Working, SuggesterEvent::NeedsPacks));
        };
        (self.tools, self.work) = (Some(tools), None);
        Some(SuggesterEvent::Done(suggestions))
    }
}

impl Tools {
    async fn suggest(&mut self, wishes: &[Wish]) -> BTreeMap<MutantId, SuggestedTest> {
        let list = &self.searcher.catalogue().list;
        let file = wishes.first().and_then(|it| {
            self.sources
                .new_suggestion_files(&list.class(it.mutant).name)
                .next()
        });
        let mut tests = BTreeMap::new();
        let Some(file) = file else {
            return tests;
        };
        let (style, mut witnesses) = (self.sources.style_at(&file), Vec::new());
        self.searcher.work_on(wishes);
        for wish in wishes {
            if let Some(witness) = self.searcher.search(wish, &witnesses).await {
                tests.insert(
                    wish.mutant,
                    self.searcher.write(wish.mutant, &witness, &style),
                );
                witnesses.push(witness);
            }
        }

        let (class, mut confirmed) = (file.class(), BTreeMap::new());
        let Some(methods) = self.compile(&file, &mut tests).await else {
            return confirmed;
        };
        let passing = self.searcher.passing(&class, style.framework).await;
        for ((mutant, test), method) in tests.into_iter().zip(methods) {
            if passing.contains(&method)
                && self
                    .searcher
                    .fails_on(mutant, (&class, &method), style.framework)
                    .await
            {
                confirmed.insert(mutant, test);
            }
        }
        confirmed
    }

    /// Drops the tests that do not compile, and gives the searcher a class of the others. Gives their methods' names.
    async fn compile(
        &mut self,
        file: &TestFile,
        tests: &mut BTreeMap<MutantId, SuggestedTest>,
    ) -> Option<Vec<String>> {
        loop {
            let mut source = TestSource::new(&file.class(), &tests.values().next()?.style);
            let methods = Vec::from_iter(tests.values().map(|it| source.add(it)));
            let output = self.run_javac(file, source.text.clone()).await;
            if output.errors.is_empty() {
                for class in output.classes {
                    self.searcher.add_class_file(&class.name, class.bytes);
                }
                return Some(methods);
            }
            let (before, mut methods) = (tests.len(), methods.iter());
            tests.retain(|_, test| {
                let lines = methods
                    .next()
                    .map(|it| source.lines_of(test, it))
                    .unwrap_or_default();
                output.errors.iter().all(|it| !lines.contains(&it.line))
            });
            if tests.len() == before {
                return None;
            }
        }
    }

    async fn run_javac(&mut self, file: &TestFile, text: String) -> Output {
        let source = Source {
            place: file.place.clone(),
            bytes: text.into(),
        };
        self.javac
            .start(self.sources.job(&self.sources.program, vec![source]));
        loop {
            match self.javac.advance() {
                Some(Event::Done(output)) => return output,
                Some(Event::NeedsPacks(names)) => {
                    for (name, bytes) in self.pauses.fetch(names).await {
                        self.javac.supply(&name, bytes);
                    }
                }
                Some(Event::Working) => self.pauses.pause().await,
                None => return Output::default(),
            }
        }
    }
}
