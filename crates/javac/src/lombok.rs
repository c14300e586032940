//! Which Lombok runs, and with what settings.

use bytes::Bytes;
use jarlab_builds::read_text;
use jarlab_program::StoredFile;
use jarlab_program::names::{has_extension, split_path};

use crate::Layout;
use crate::processors::Root;

/// The second only claims Lombok's annotations, so that no other processor gets them.
pub(crate) const PROCESSORS: [&str; 2] = [
    "lombok.launch.AnnotationProcessorHider$AnnotationProcessor",
    "lombok.launch.AnnotationProcessorHider$ClaimingProcessor",
];
/// Lombok works on javac's internals, and this is the first release that knows those of Java 25.
const OLDEST_VERSION: [u32; 3] = [1, 18, 40];

const SETTINGS: &str = "lombok.config";
/// The setting that has Lombok mark its members, which then get no mutants and no coverage. A file's last word on a key
/// counts.
const MARKING: &str = "\nlombok.addLombokGeneratedAnnotation = true\n";
pub(crate) const MARK: &str = "Llombok/Generated;";
/// These apply to classes that do not name Lombok.
const FIELD_DEFAULTS: &str = "lombok.fieldDefaults.";

#[derive(Clone, Debug, Default)]
pub(crate) struct Lombok {
    /// Whether the build has Lombok it among its processors.
    pub is_offered: bool,
    /// The project's own version and JAR, if that runs here.
    pub own: Option<(String, Bytes)>,
    /// Lombok's configuration files, by place, with the files that they may import.
    pub settings: Vec<(String, StoredFile)>,
    pub applies_everywhere: bool,
}

impl Lombok {
    /// `root` is where the project has it.
    pub fn of(root: Option<&Root>, layout: &Layout, folder: &str) -> Lombok {
        let mut lombok = Lombok {
            is_offered: root.is_some(),
            own: root.and_then(usable),
            ..Lombok::default()
        };
        let documents = layout.documents.0.iter();
        for (place, file) in documents.filter(|it| has_extension(it.0, &["config"])) {
            let (home, name) = split_path(place);
            let mut text = read_text(file).unwrap_or_default();
            if name == SETTINGS {
                let is_near = folder.starts_with(home) || home.starts_with(folder);
                lombok.applies_everywhere |= is_near && text.contains(FIELD_DEFAULTS);
                text.push_str(MARKING);
            }
            (lombok.settings).push((place.clone(), StoredFile::new(place, text.into())));
        }
        lombok
    }
}

pub(crate) fn is_processor(name: &str) -> bool {
    name.starts_with("lombok.launch.") || name.starts_with("lombok.core.")
}

fn usable(root: &Root) -> Option<(String, Bytes)> {
    let manifest = read_text(root.file("META-INF/MANIFEST.MF")?).unwrap_or_default();
    let mut lines = manifest.lines();
    let version = lines.find_map(|it| it.strip_prefix("Lombok-Version:"))?;
    let version = version.trim().to_owned();
    let numbers = version.split('.').map_while(|it| it.parse::<u32>().ok());
    numbers
        .ge(OLDEST_VERSION)
        .then_some((version, root.jar.clone()?))
}
