//! A module of a build, in terms that all build tools share.

use std::collections::BTreeMap;

use crate::libraries::Declarations;
use crate::{Needs, Options, TestTask, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Application,
    /// Tests may lie among the application's sources.
    Mixed,
    Tests,
}

impl Kind {
    /// The output folder, within the project's folder. The classes get their roles from it.
    pub fn output(self) -> &'static str {
        match self {
            Kind::Application => "target/classes/",
            Kind::Mixed => "bin/",
            Kind::Tests => "target/test-classes/",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub tree: Tree,
    /// A folder, from the output.
    pub target: String,
}

/// The application's or the tests' share of a module.
#[derive(Clone, Debug)]
pub struct Half {
    pub kind: Kind,
    pub sources: Vec<Tree>,
    pub resources: Vec<Resources>,
    pub options: Options,
    /// What this half is compiled against.
    pub needs: Needs,
    /// Where the annotation processors are, or `None` if they are on the class path.
    pub processor_path: Option<Needs>,
}

impl Half {
    /// The layout resolves the half's needs later, from the module's declarations.
    pub(crate) fn new(
        kind: Kind,
        sources: Vec<Tree>,
        resources: Vec<Resources>,
        options: Options,
    ) -> Half {
        Half {
            kind,
            sources,
            resources,
            options,
            needs: Needs::default(),
            processor_path: None,
        }
    }

    pub fn takes(&self, source: &str) -> bool {
        self.sources.iter().any(|it| it.takes(source).is_some())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
    /// An editor, or only the usual names of folders.
    None,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub folder: String,
    pub tool: Tool,
    /// Whether the module has sources or classes. Others only list modules, or hold resources.
    pub has_code: bool,
    /// The application's, then the tests'.
    pub halves: [Half; 2],
    /// Sources that the build compiles, but that its tests never run with.
    pub unbuilt: Vec<Tree>,
    /// A class runs in the first that takes it. With none, the build runs no test of this module.
    pub test_tasks: Vec<TestTask>,
    /// What the module's tests run with.
    pub runtime: Needs,
    /// The providers that the module's `module-info.java` declares, by their service. Both are binary names.
    pub services: BTreeMap<String, Vec<String>>,
    /// Sentences on the settings that affect the tests and are not followed here.
    pub unhonoured: Vec<String>,
    pub(crate) declarations: Declarations,
}

impl Module {
    pub(crate) fn new(folder: &str, tool: Tool, halves: [Half; 2]) -> Module {
        Module {
            folder: folder.to_owned(),
            tool,
            has_code: false,
            halves,
            unbuilt: Vec::new(),
            test_tasks: vec![TestTask::default()],
            runtime: Needs::default(),
            services: BTreeMap::new(),
            unhonoured: Vec::new(),
            declarations: Declarations::default(),
        }
    }

    pub fn half(&self, kind: Kind) -> &Half {
        &self.halves[usize::from(kind == Kind::Tests)]
    }
}
