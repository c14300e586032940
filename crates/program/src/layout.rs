//! Where Maven, Gradle, Ant, Eclipse and IntelliJ put things. Only paths are looked at here.

use crate::Role;
use crate::names::{split_path, stem};

/// Files of version control, tools and operating systems.
pub(crate) fn is_litter(path: &str) -> bool {
    const FOLDERS: &[&str] = &[
        "__MACOSX",
        ".git",
        ".gradle",
        ".hg",
        ".idea",
        ".metadata",
        ".svn",
        "node_modules",
    ];
    let (folder, name) = split_path(path);
    name.starts_with("._")
        || name == ".DS_Store"
        || folder.split('/').any(|name| FOLDERS.contains(&name))
}

/// Class files that describe a module or a package, and declare no class.
pub(crate) fn is_descriptor(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    stem.eq_ignore_ascii_case("module-info") || stem.eq_ignore_ascii_case("package-info")
}

/// Whether a class, source or archive is only data that the project or its tests read.
pub(crate) fn is_resource(path: &str, is_class: bool) -> bool {
    const FOLDERS: &[&str] = &[
        "src/main/resources/",
        "src/test/resources/",
        "build/resources/main/",
        "build/resources/test/",
    ];
    FOLDERS.iter().any(|folder| path.contains(folder))
        || (!is_class && path.contains("target/test-classes/"))
}

/// The folder that holds a source file's packages, where a convention tells it.
pub(crate) fn source_root(path: &str) -> Option<&str> {
    let inner = path.rfind("/src/").map(|slash| slash + 1);
    let start = inner.or(path.starts_with("src/").then_some(0))?;
    let names: Vec<&str> = path[start..].splitn(4, '/').collect();
    let length = match names[..] {
        [
            _,
            set,
            language @ ("java" | "kotlin" | "scala" | "groovy"),
            _,
        ] => set.len() + language.len() + 2,
        _ => 0,
    };
    Some(&path[..start + "src/".len() + length])
}

/// How a set of classes came to be. Where one is a copy of another, the lesser is the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    CompiledByBuild,
    /// An editor's output, an exploded WAR, or any other folder.
    Folder,
    /// The Shade plugin's `original-*.jar`, or Gradle's `*-plain.jar`.
    PackedPlain,
    Packed,
    /// An archive that lies in no build's output.
    Foreign,
}

/// What the place of a set of classes says about it.
pub(crate) struct Convention {
    pub role: Role,
    pub reason: &'static str,
    pub origin: Origin,
    /// Whether the convention is so firm that no tests can be among these classes.
    pub certain: bool,
}

/// Reads the place of an archive, whose classes start at its top.
pub(crate) fn read_archive(place: &str, embedded: bool) -> Convention {
    let place = place.to_lowercase();
    let (folder, name) = split_path(&place);
    let stem = stem(name);
    let folders: Vec<&str> = folder.split_terminator('/').collect();
    let built = matches!(
        folders[..],
        [.., "target" | "dist" | "build"] | [.., "build", "libs"] | [.., "out", "artifacts", _]
    );
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| stem.ends_with(ending));
    let (role, reason) = if matches!(stem, "gradle-wrapper" | "maven-wrapper") {
        (Role::Ignored, "a build tool's wrapper")
    } else if embedded {
        (Role::Library, "packed inside another Java archive")
    } else if !built && folders.iter().any(|name| holds_libraries(name)) {
        (Role::Library, "in a folder of libraries")
    } else if stem == "tests" || ends_with(&["-tests", "_tests", "-test-fixtures"]) {
        (Role::Tests, "named as a JAR of tests")
    } else {
        (Role::Application, "an archive of classes")
    };
    let origin = match built {
        true if stem.starts_with("original-") || ends_with(&["-plain"]) => Origin::PackedPlain,
        true => Origin::Packed,
        false => Origin::Foreign,
    };
    Convention {
        role,
        reason,
        origin,
        certain: built,
    }
}

pub fn is_in_library_folder(place: &str) -> bool {
    split_path(place)
        .0
        .split('/')
        .any(|name| holds_libraries(&name.to_lowercase()))
}

fn holds_libraries(folder: &str) -> bool {
    matches!(
        folder,
        "lib" | "libs" | "lib-provided" | "libraries" | "dependency" | "dependencies" | ".m2"
    )
}

/// Reads the path of a folder in which packages start.
pub(crate) fn read_folder(root: &str) -> Convention {
    use Origin::{CompiledByBuild, Folder};
    use Role::{Application, Ignored, Tests};

    let root = root.to_lowercase();
    let names: Vec<&str> = root.split_terminator('/').collect();
    let is_test_set =
        |name: &str| name.starts_with("test") || name.ends_with("test") || name.ends_with("tests");
    // Android's Kotlin classes lie there too.
    let is_scratch =
        |names: &[&str]| matches!(names, ["build", "tmp", it] if *it != "kotlin-classes");
    let (role, reason, origin, certain) = match names[..] {
        _ if names.windows(3).any(is_scratch) => (Ignored, "Gradle's scratch files", Folder, true),
        [.., "test-classes"] => (Tests, "compiled tests of a build", CompiledByBuild, true),
        [.., "target", "classes"] => (Application, "Maven's classes", CompiledByBuild, true),
        [.., "buildsrc", "build", "classes", _, _] => (Ignored, "build logic", Folder, true),
        [.., "classes", _, set] | [.., "build", "classes", set] if is_test_set(set) => {
            (Tests, "Gradle's test classes", CompiledByBuild, true)
        }
        [.., "build", "classes", _, _] => (Application, "Gradle's classes", CompiledByBuild, true),
        [.., "boot-inf", "classes"] => (Application, "Spring Boot's classes", Folder, true),
        [.., "web-inf", "classes"] => (Application, "the web application's classes", Folder, true),
        [.., "out", "production", _] => (Application, "IntelliJ's classes", Folder, true),
        // An outermost folder named `test` is as likely to be somebody's trial project.
        [.., "out", "test", _] | [.., _, "test", "classes"] | [.., _, "test" | "tests"] => {
            (Tests, "in a folder for tests", Folder, true)
        }
        _ => (Application, "a folder of classes", Folder, false),
    };
    Convention {
        role,
        reason,
        origin,
        certain,
    }
}

/// The project to which an output folder belongs: `shop/` for `shop/out/production/shop`.
pub fn project_of(place: &str) -> Option<&str> {
    let mut end = place.len();
    for name in place.rsplit('/') {
        end -= name.len();
        if matches!(name, "target" | "build" | "bin" | "out") {
            return Some(&place[..end]);
        }
        end = end.saturating_sub(1);
    }
    None
}
