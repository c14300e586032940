//! The teacher's project, laid out as one plain project into which a student's classes can be put.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use jarlab_program::bytecode::ClassDefinition;
use jarlab_program::java_text::pieces;
use jarlab_program::names::{has_extension, last_name, outermost, stem};
use jarlab_program::{InputFile, StoredClass};

use super::work::{TEST_RESOURCES, Work};
use crate::compiling::{CompiledClass, Source, source};
use crate::editing::{Applied, Constants, Draft, JavaFile, ProjectSources, test_classes};
use crate::plain_layout::{APPLICATION, TESTS, plain_files};

const ROOT: &str = "reference/";

/// By their paths from the root of the packages.
type Texts = BTreeMap<String, String>;

pub struct Reference {
    /// The application's outermost classes, with slashes.
    pub classes: BTreeSet<String>,
    /// Those of the teacher's tests.
    pub tests: BTreeSet<String>,
    pub sources: Texts,
    pub test_sources: Texts,
    /// All files but the teacher's test classes, by path.
    shared: BTreeMap<String, InputFile>,
    test_classes: Vec<InputFile>,
    gives_tests: bool,
    constants: Constants,
}

#[derive(Default)]
pub struct StudentsTests {
    pub sources: Vec<Source>,
    pub classes: Vec<CompiledClass>,
    pub resources: Vec<InputFile>,
}

impl Reference {
    pub fn of(project: &ProjectSources) -> Reference {
        let (program, list) = (&project.program, project.list());
        let is_test_class =
            |it: &InputFile| it.path.starts_with(TESTS) && has_extension(&it.path, &["class"]);
        let (tests, shared): (Vec<_>, Vec<_>) =
            plain_files(program).into_iter().partition(is_test_class);
        let rooted = |file: InputFile| InputFile {
            path: format!("{ROOT}{}", file.path),
            ..file
        };
        let name = |class: &StoredClass| outermost(class.name()).to_owned();
        let text = |file: JavaFile| Some((file.path.clone(), project.text(&file)?.ok()?));
        let shared = shared.into_iter().map(rooted);
        let mut reference = Reference {
            classes: program.application_classes().map(name).collect(),
            tests: test_classes(program).map(name).collect(),
            sources: list.application.into_iter().filter_map(text).collect(),
            test_sources: list.tests.into_iter().filter_map(text).collect(),
            shared: shared.map(|it| (it.path.clone(), it)).collect(),
            test_classes: tests.into_iter().map(rooted).collect(),
            gives_tests: false,
            constants: constants_of(
                program
                    .application_classes()
                    .filter_map(|it| it.read().ok()),
            ),
        };
        for Draft { file, text } in Applied::drafts_over(program) {
            match reference
                .classes
                .contains(file.path.trim_end_matches(".java"))
            {
                true => reference.sources.insert(file.path, text),
                false => reference.test_sources.insert(file.path, text),
            };
        }
        reference
    }

    /// Whether the tests may hold copies of constants that these classes have other values for.
    pub fn has_other_constants_than(&self, code: &[CompiledClass]) -> bool {
        let own = constants_of(code.iter().map(|it| it.bytes.clone()));
        !self.constants.changed_since(&own).is_empty()
    }

    /// From now the teacher's tests are given to the students, whose tests join or replace them.
    pub fn give_tests(&mut self) {
        self.gives_tests = true;
        let given = self.test_classes.iter().cloned();
        self.shared.extend(given.map(|it| (it.path.clone(), it)));
    }

    /// The application with its libraries, and with no tests but given ones.
    pub fn bare(&self) -> Vec<InputFile> {
        self.shared.values().cloned().collect()
    }

    pub fn has_tests(&self) -> bool {
        !self.test_classes.is_empty()
    }

    /// A student's tests, on the application with `code` in place of its namesakes. A class that a test file declares
    /// under the name of one of the application's is left out.
    pub fn with_tests(&self, tests: &StudentsTests, code: &[CompiledClass]) -> Vec<InputFile> {
        let own = tests.classes.iter();
        let own = own.filter(|it| !self.classes.contains(outermost(&it.name)));
        let resources = (tests.resources.iter())
            .map(|it| InputFile::new(format!("{ROOT}{TESTS}{}", it.path), it.bytes.clone()));
        let code = code.iter().map(|it| class_file(APPLICATION, it));
        let files = own.map(|it| class_file(TESTS, it)).chain(code);
        self.with(files.chain(resources))
    }

    /// A class takes the place of its namesake, and of the classes that were nested in that.
    fn with(&self, others: impl Iterator<Item = InputFile>) -> Vec<InputFile> {
        let others = BTreeMap::from_iter(others.map(|it| (it.path.clone(), it)));
        let is_replaced = |path: &str| {
            let class = path.strip_suffix(".class");
            class.is_some_and(|it| others.contains_key(&format!("{}.class", outermost(it))))
        };
        let mut files = self.shared.clone();
        files.retain(|path, _| !is_replaced(path));
        files.extend(others);
        files.into_values().collect()
    }

    /// The teacher's tests on a student's classes, and on the reference's where the student has none.
    /// `renewed` replace the classes of those tests.
    pub fn with_code(&self, code: &[CompiledClass], renewed: &[CompiledClass]) -> Vec<InputFile> {
        let own = code.iter().map(|it| class_file(APPLICATION, it));
        let renewed = renewed.iter().map(|it| class_file(TESTS, it));
        self.with(own.chain(self.test_classes.clone()).chain(renewed))
    }

    /// The application with its sources, and with a student's tests, as a folder of this name.
    pub fn project_with(&self, name: &str, work: &Work) -> Vec<InputFile> {
        let own = self
            .sources
            .iter()
            .map(|it| InputFile::new(format!("{ROOT}src/main/java/{}", it.0), it.1.clone()));
        let given = self.test_sources.iter().filter(|_| self.gives_tests);
        let given = Vec::from_iter(given.map(|(path, text)| source(path, text)));
        let tests = given.iter().chain(&work.tests).map(|it| {
            InputFile::new(
                format!("{ROOT}src/test/java/{}", it.place),
                it.bytes.clone(),
            )
        });
        let resources = work.resources.iter().map(|it| {
            InputFile::new(
                format!("{ROOT}{TEST_RESOURCES}{}", it.path),
                it.bytes.clone(),
            )
        });
        // The tests are compiled anew, since a class would hide a source that has no later time.
        let is_sourced = |file: &InputFile| {
            let class = file.path.strip_prefix(&format!("{ROOT}{TESTS}"));
            let class = class
                .and_then(|it| it.strip_suffix(".class"))
                .map(outermost);
            class.is_some_and(|it| self.test_sources.contains_key(&format!("{it}.java")))
        };
        let files = self.with(own.chain(tests).chain(resources)).into_iter();
        files
            .filter(|it| !is_sourced(it))
            .map(|it| InputFile {
                path: it.path.replacen(ROOT, &format!("{name}/"), 1),
                ..it
            })
            .collect()
    }
}

fn constants_of(classes: impl Iterator<Item = Bytes>) -> Constants {
    let mut constants = Constants::default();
    let classes = classes.filter_map(|it| ClassDefinition::parse(&it).ok());
    classes.for_each(|it| constants.add(&it));
    constants
}

fn class_file(folder: &str, class: &CompiledClass) -> InputFile {
    InputFile::new(
        format!("{ROOT}{folder}{}.class", class.name),
        class.bytes.clone(),
    )
}

/// `changed`, and those of `others` that name one of them. Their classes may hold copies of its constants.
pub fn with_users(mut changed: Vec<Source>, others: &Texts) -> Vec<Source> {
    let mut others = Vec::from_iter(others);
    others.retain(|other| changed.iter().all(|it| it.place != *other.0));
    let mut read = 0;
    while let Some(used) = changed.get(read) {
        let name = stem(last_name(&used.place)).to_owned();
        let users = others.extract_if(.., |other| pieces(other.1).any(|it| it.1 == name));
        changed.extend(users.map(|(path, text)| source(path, text)));
        read += 1;
    }
    changed
}
