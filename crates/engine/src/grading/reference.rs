//! The teacher's project, laid out as one plain project into which a student's classes can be put.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::names::{has_extension, last_name, outermost};
use jarlab_program::{InputFile, Program, Role, Sources};

use super::work::{TEST_RESOURCES, Work};
use crate::compiling::CompiledClass;

const ROOT: &str = "reference/";
const APPLICATION: &str = "target/classes/";
const TESTS: &str = "target/test-classes/";
/// What lies beside the classes is data for the tests, unless it has one of these extensions.
const NO_DATA: [&str; 10] = [
    "class",
    "java",
    "jar",
    "war",
    "zip",
    "gradle",
    "kts",
    "toml",
    "classpath",
    "iml",
];

pub struct Reference {
    /// The application's outermost classes, with slashes.
    pub classes: BTreeSet<String>,
    /// All files but the teacher's test classes, by path.
    shared: BTreeMap<String, InputFile>,
    test_classes: Vec<InputFile>,
    /// The application's sources, by their paths from the root of the packages.
    sources: BTreeMap<String, String>,
}

impl Reference {
    pub fn of(program: &Program) -> Reference {
        let deployment = program.deploy();
        let (mut shared, mut test_classes) = (BTreeMap::new(), BTreeMap::new());
        for (path, file) in &deployment.files {
            let mut entries = deployment.entries.iter().enumerate();
            let entry = entries.find_map(|(index, entry)| {
                let rest = path
                    .strip_prefix(&entry.path)
                    .filter(|it| it.is_empty() || it.starts_with('/'))?;
                Some((index, entry.role, rest.trim_start_matches('/')))
            });
            let data = path.strip_prefix(&format!("{}/", deployment.home));
            let (own, role) = match (entry, data) {
                (Some((_, Role::Application, rest)), _) => (format!("{APPLICATION}{rest}"), None),
                (Some((_, Role::Tests, rest)), _) => (format!("{TESTS}{rest}"), None),
                (Some((index, _, "")), _) => (
                    format!("lib/{index}/{}", last_name(path)),
                    Some(Role::Library),
                ),
                (Some((index, _, rest)), _) => (format!("lib/{index}/{rest}"), Some(Role::Library)),
                (_, Some(data))
                    if !has_extension(data, &NO_DATA) && last_name(data) != "pom.xml" =>
                {
                    (data.to_owned(), None)
                }
                _ => continue,
            };
            let is_test_class = own.starts_with(TESTS) && has_extension(&own, &["class"]);
            let files = if is_test_class {
                &mut test_classes
            } else {
                &mut shared
            };
            files
                .entry(format!("{ROOT}{own}"))
                .or_insert_with_key(|path| InputFile {
                    role,
                    ..InputFile::new(path, file.read().unwrap_or_default())
                });
        }
        let (all_sources, mut sources) = (Sources::of(program), BTreeMap::new());
        let classes = BTreeSet::from_iter(
            program
                .application_classes()
                .map(|it| outermost(it.name()).to_owned()),
        );
        for class in &classes {
            let found = all_sources.read(class, &format!("{}.java", last_name(class)));
            sources.extend(found.map(|it| (format!("{class}.java"), it.1)));
        }
        Reference {
            classes,
            shared,
            test_classes: test_classes.into_values().collect(),
            sources,
        }
    }

    /// The application with its libraries, and no tests.
    pub fn bare(&self) -> Vec<InputFile> {
        self.shared.values().cloned().collect()
    }

    pub fn has_tests(&self) -> bool {
        !self.test_classes.is_empty()
    }

    /// A class that a student's test file declares under the name of one of the application's is left out.
    pub fn with_tests(&self, tests: &[CompiledClass], resources: &[InputFile]) -> Vec<InputFile> {
        let own = tests
            .iter()
            .filter(|it| !self.classes.contains(outermost(&it.name)));
        let resources = resources
            .iter()
            .map(|it| InputFile::new(format!("{ROOT}{TESTS}{}", it.path), it.bytes.clone()));
        self.with(own.map(|it| class_file(TESTS, it)).chain(resources))
    }

    fn with(&self, others: impl Iterator<Item = InputFile>) -> Vec<InputFile> {
        let mut files = self.shared.clone();
        files.extend(others.map(|it| (it.path.clone(), it)));
        files.into_values().collect()
    }

    /// The teacher's tests on a student's classes, and on the reference's where the student has none.
    pub fn with_code(&self, code: &[CompiledClass]) -> Vec<InputFile> {
        let own = code.iter().map(|it| class_file(APPLICATION, it));
        self.with(own.chain(self.test_classes.clone()))
    }

    /// The application with its sources, and with a student's tests, as a folder of this name.
    pub fn project_with(&self, name: &str, work: &Work) -> Vec<InputFile> {
        let own = self
            .sources
            .iter()
            .map(|it| InputFile::new(format!("{ROOT}src/main/java/{}", it.0), it.1.clone()));
        let tests = work.tests.iter().map(|it| {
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
        let files = self.with(own.chain(tests).chain(resources)).into_iter();
        files
            .map(|it| InputFile {
                path: it.path.replacen(ROOT, &format!("{name}/"), 1),
                ..it
            })
            .collect()
    }
}

fn class_file(folder: &str, class: &CompiledClass) -> InputFile {
    InputFile::new(
        format!("{ROOT}{folder}{}.class", class.name),
        class.bytes.clone(),
    )
}
