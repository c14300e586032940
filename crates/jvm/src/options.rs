use crate::ProbeSource;

/// Everything that a run depends on, apart from the files.
pub struct Options {
    /// The main class's name, with dots. It is loaded from the class path.
    pub main_class: String,
    pub arguments: Vec<String>,
    /// Absolute paths of mounted folders and JARs.
    pub class_path: Vec<String>,
    /// The folders whose classes count in the [reads](crate::Reads) by their aspects, and not as whole files.
    pub own_folders: Vec<String>,
    pub working_directory: String,
    /// System properties. They override the machine's own.
    pub properties: Vec<(String, String)>,
    pub environment: Vec<(String, String)>,
    /// What the clock reads at the start, in milliseconds since 1970.
    pub start_millis: i64,
    /// The seed for identity hashes, `/dev/random` and where threads switch.
    pub seed: u64,
    pub probes: Option<ProbeSource>,
    /// Prefixes of the classes, with slashes, whose `catch` clauses may catch an [abort](crate::Vm::abort).
    pub abort_catchers: Vec<String>,
    /// The first words of the host calls that say that all went well since the last one. They show whether a guest
    /// only waits for the clock. With none, the clock never hurries.
    pub passing_calls: Vec<String>,
    /// Void methods that return at once, by class (with slashes) and name.
    pub skipped_methods: Vec<(String, String)>,
    /// With `None`, every package of the JDK is open to the class path.
    pub encapsulation: Option<Encapsulation>,
}

/// The JDK keeps its internals to itself, as on HotSpot, but for these packages. Each is written as `java.base/java.lang`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encapsulation {
    /// The packages that are opened to the class path, as by `--add-opens`.
    pub opens: Vec<String>,
    /// The packages that are exported, as by `--add-exports`.
    pub exports: Vec<String>,
}

impl Encapsulation {
    /// The library reads these options from system properties, which it then removes.
    pub(crate) fn properties(&self) -> impl Iterator<Item = (String, String)> {
        let options = [("addopens", &self.opens), ("addexports", &self.exports)];
        options.into_iter().flat_map(|(option, packages)| {
            (packages.iter().enumerate()).map(move |(nth, it)| {
                (
                    format!("jdk.module.{option}.{nth}"),
                    format!("{it}=ALL-UNNAMED"),
                )
            })
        })
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            main_class: "Main".to_owned(),
            arguments: Vec::new(),
            class_path: Vec::new(),
            own_folders: Vec::new(),
            working_directory: "/project".to_owned(),
            properties: Vec::new(),
            environment: Vec::new(),
            start_millis: 0,
            seed: 0,
            probes: None,
            abort_catchers: Vec::new(),
            passing_calls: Vec::new(),
            skipped_methods: Vec::new(),
            encapsulation: None,
        }
    }
}
