//! Sets a virtual machine up for one module.

use jarlab_builds::Frameworks;
use jarlab_jvm::{CORE_PACK, JAVA_HOME, Options, Packs, Vm};
use jarlab_program::StoredFile;

use crate::module::Module;
use crate::{HookMap, Suite, probes};

/// Our Java program, Hamcrest, and the small libraries that every JUnit 5 and 6 needs.
const RUNNER_PACK: &str = "runner";
const JUNIT4_PACK: &str = "junit4";

/// An abort has to get as far as the code that reports a test's end.
const ABORT_CATCHERS: [&str; 8] = [
    "org/junit/",
    "junit/",
    "org/testng/",
    "org/spockframework/runtime/",
    "io/kotest/engine/",
    "kotlin/coroutines/",
    "kotlinx/coroutines/",
    "jarlab/",
];

/// This method would rethrow an `OutOfMemoryError` through JUnit, and end every test of the class.
const RETHROWER: (&str, &str) = (
    "org/junit/platform/commons/util/UnrecoverableExceptions",
    "rethrowIfUnrecoverable",
);

/// Byte Buddy otherwise refuses the JDK's classes if it is older than that JDK, as it need not be in the project's own build.
const LENIENT_BYTE_BUDDY: (&str, &str) = ("net.bytebuddy.experimental", "true");

impl Module {
    /// With no framework in sight, a test may still inherit from a library's JUnit 3 or 4 class.
    fn runs_junit4(&self) -> bool {
        self.has_junit4 || !self.has_platform && !self.runs_testng()
    }

    pub(crate) fn runs_testng(&self) -> bool {
        self.has_testng && !self.testng_classes.is_empty()
    }

    /// What has to be at hand before the machine starts.
    pub(crate) fn packs(&self) -> Vec<&'static str> {
        let platform = self
            .bundled_platform
            .filter(|_| self.has_platform)
            .map(|it| it.pack);
        [
            Some(CORE_PACK),
            platform,
            self.runs_junit4().then_some(JUNIT4_PACK),
            Some(RUNNER_PACK),
        ]
        .into_iter()
        .flatten()
        .chain(self.bundled_libraries.iter().copied())
        .collect()
    }
}

/// Whether JUnit starts before the checkpoint that all test classes share.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Warm,
    /// For an application that takes part in JUnit's start, as a listener or a locale provider does. No probe or
    /// mutant would see that part otherwise.
    Cold,
}

/// `packs` has all of [`Module::packs`].
pub(crate) fn start(
    suite: &Suite,
    module: &Module,
    packs: &Packs,
    hooks: Option<&HookMap>,
    start: Start,
) -> Result<Vm, String> {
    let pack = |name: &str| packs.get(name).cloned().unwrap_or_default();
    let (mut first, mut last, mut files) = (Vec::new(), Vec::new(), Vec::new());
    for name in module.packs().into_iter().filter(|&name| name != CORE_PACK) {
        let overrides = module
            .bundled_platform
            .is_some_and(|it| it.pack == name && it.overrides_project)
            || name == JUNIT4_PACK && module.replaces_junit4;
        for jar in StoredFile::list(name, &pack(name)).map_err(|warning| warning.to_string())? {
            let path = format!("/jarlab/{name}/{}", jar.path());
            if overrides { &mut first } else { &mut last }.push(path.clone());
            files.push((path, jar));
        }
    }

    let (settings, arguments) = (
        &suite.settings,
        [
            (
                "junit4",
                module.runs_junit4() && module.frameworks != Frameworks::OnlyPlatform,
            ),
            (
                "platform",
                module.has_platform && module.frameworks != Frameworks::OnlyJUnit4,
            ),
            ("testng", module.runs_testng()),
            ("judging", hooks.is_some()),
            ("cold", start == Start::Cold),
        ],
    );
    let probes = hooks.map_or_else(
        || probes::source(suite.probes.clone(), suite.probed_files.clone()),
        HookMap::source,
    );
    let options = Options {
        main_class: "jarlab.Main".to_owned(),
        arguments: arguments
            .iter()
            .filter(|it| it.1)
            .map(|it| it.0)
            .chain(module.warm_ups.iter().copied())
            .map(str::to_owned)
            .collect(),
        class_path: [first, module.class_path.clone(), last].concat(),
        own_folders: suite.own_folders().map(str::to_owned).collect(),
        working_directory: module.working_directory.clone(),
        properties: [(
            LENIENT_BYTE_BUDDY.0.to_owned(),
            LENIENT_BYTE_BUDDY.1.to_owned(),
        )]
        .into_iter()
        .chain(module.properties.clone())
        .collect(),
        environment: [
            ("HOME", "/home/user"),
            ("JAVA_HOME", JAVA_HOME),
            ("PATH", "/usr/bin"),
        ]
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .into_iter()
        .filter(|(key, _)| !module.environment.contains_key(key))
        .chain(module.environment.clone())
        .collect(),
        encapsulation: module.encapsulation.clone(),
        start_millis: settings.start_millis,
        seed: settings.seed,
        probes: Some(probes),
        abort_catchers: ABORT_CATCHERS.map(str::to_owned).into(),
        passing_calls: ["started", "passed", "done"].map(str::to_owned).into(),
        skipped_methods: vec![(RETHROWER.0.to_owned(), RETHROWER.1.to_owned())],
    };
    let mut vm = Vm::new(&pack(CORE_PACK), options).map_err(|error| error.to_string())?;
    for (path, file) in files {
        vm.mount(&path, file);
    }
    suite.mount_on(&mut vm);
    Ok(vm)
}
