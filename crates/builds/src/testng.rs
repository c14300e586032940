//! What a build tells TestNG, and which classes its suite files name.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::deployed_path;
use jarlab_program::names::split_path;

use crate::xml::Element;
use crate::{ClassPatterns, Documents, TestTask, places};

/// Surefire's names for the settings that the runner passes on.
const SUITE_FILES: &str = "suiteXmlFiles";
pub(crate) const LISTENERS: &str = "listener";
pub(crate) const FAILURE_POLICY: &str = "configfailurepolicy";
pub(crate) const GROUP_BY_INSTANCES: &str = "group-by-instances";
pub(crate) const PRESERVE_ORDER: &str = "preserve-order";

/// Which tests a task runs, if a project has TestNG's beside JUnit's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TestNgShare {
    /// JUnit's, and TestNG's only through its engine for the JUnit Platform.
    None,
    #[default]
    Both,
    All,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestNg {
    pub share: TestNgShare,
    /// The settings, by Surefire's names. Suite files are absolute paths on the tests' disk.
    pub settings: BTreeMap<&'static str, Vec<String>>,
    /// Whether a suite file makes groups depend on others.
    pub has_group_dependencies: bool,
}

impl TestNg {
    pub fn has_suite_files(&self) -> bool {
        self.settings.contains_key(SUITE_FILES)
    }
}

impl TestTask {
    /// The classes that the files name take the place of the task's patterns. If one cannot be read, nothing changes.
    pub(crate) fn take_suite_files(
        &mut self,
        places: &[String],
        documents: &Documents,
    ) -> Result<(), String> {
        let (mut classes, mut includes) = (BTreeSet::new(), ClassPatterns::default());
        let (mut waiting, mut seen) = (places.to_vec(), BTreeSet::new());
        let mut has_group_dependencies = false;
        while let Some(place) = waiting.pop() {
            if !seen.insert(place.clone()) {
                continue;
            }
            let (folder, name) = split_path(&place);
            let text = documents.text(&place).and_then(Result::ok);
            let text = text.ok_or_else(|| format!("{name}, which is not among the files,"))?;
            let suite = Element::parse(&place, &text)
                .map_err(|_| format!("{name}, which cannot be read as XML,"))?;
            let values = |path| suite.all(path).into_iter().map(Element::text);
            waiting.extend(
                values("suite-files/suite-file/@path")
                    .map(|it| places::resolve(folder, it).trim_end_matches('/').to_owned()),
            );
            classes.extend(values("test/classes/class/@name").map(|it| it.replace('.', "/")));
            // TestNG's own includes and excludes narrow a package further, as it runs.
            for package in
                values("packages/package/@name").chain(values("test/packages/package/@name"))
            {
                let (folder, rest) = match package.strip_suffix('*') {
                    Some(outer) => (outer.trim_end_matches('.'), "**/*"),
                    None => (package, "*"),
                };
                let pattern = format!("{}/{rest}", folder.replace('.', "/"));
                includes.add_ant_pattern(pattern.trim_start_matches('/'));
            }
            has_group_dependencies |= !suite.all("test/groups/dependencies").is_empty();
        }
        includes.add_exactly(classes);
        (self.includes, self.excludes) = (includes, ClassPatterns::default());
        self.takes_nested = true;
        self.testng.share = TestNgShare::All;
        self.testng.has_group_dependencies = has_group_dependencies;
        let paths = places.iter().map(|it| deployed_path(it));
        self.testng.settings.insert(SUITE_FILES, paths.collect());
        Ok(())
    }
}
