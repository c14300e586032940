//! Says why an input has no class to analyse, and what to do about it.

use crate::unpack::Container;
use crate::{Program, Role};

pub(crate) fn no_classes(program: &Program) -> String {
    let documents = || program.containers.iter().flat_map(|it| &it.documents);
    let find = |extensions: &[&str]| documents().find(|file| file.has_extension(extensions));
    // A published JAR carries a copy of its POM, which builds nothing there.
    let own_documents = || documents().filter(|file| !file.path.contains("META-INF/"));
    let has_file = |names: &[&str]| own_documents().any(|file| names.contains(&file.name()));
    let archive = program.containers.iter().find(|it| it.is_archive());
    let has_sources = program.parts.iter().any(|part| part.sources > 0);
    let was_set_aside = (program.groups.iter()).any(|group| {
        !group.classes.is_empty()
            && (group.role == Role::Application || (!has_sources && group.role != Role::Ignored))
    });

    if was_set_aside {
        "None of the classes belongs to the application. Mark a JAR or folder as the application."
            .into()
    } else if let Some(dex) = find(&["dex"]) {
        format!(
            "{} is Android bytecode (DEX), as in an APK, and not a Java class file. Run `./gradlew assembleDebug`, and open the class folders under `build/intermediates/javac` and `build/tmp/kotlin-classes`.",
            dex.place()
        )
    } else if has_sources {
        let is_sources_jar = |it: &Container| it.name.to_lowercase().ends_with("-sources.jar");
        let mut holders = (program.containers.iter()).filter(|it| !it.sources.is_empty());
        let advice = match holders.all(is_sources_jar) {
            true => "Open the JAR that has no `-sources` in its name.".into(),
            false => how_to_compile(has_file),
        };
        let warning = program.warnings.first().map(|it| format!(" Also, {it}"));
        let warning = warning.unwrap_or_default();
        format!(
            "These are source files, but only Java classes can be compiled here, and these declare none. {advice}{warning}"
        )
    } else if let Some(warning) = program.warnings.first() {
        format!("No class could be read. {warning}")
    } else if let Some(file) = find(&["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"]) {
        format!(
            "{} is not in the ZIP format. Unpack it, and open the folder.",
            file.place()
        )
    } else if has_file(&["element-list", "package-list"]) {
        "This is Javadoc, with no class file. Open the JAR that has no `-javadoc` in its name."
            .into()
    } else if documents().any(|file| file.size() > 0) {
        format!("No class file or class graph was found. {WHAT_TO_OPEN}")
    } else if let Some(file) = documents().next() {
        format!("{} is empty. {WHAT_TO_OPEN}", file.place())
    } else if let Some(archive) = archive {
        format!(
            "{} is empty, or holds no class. {WHAT_TO_OPEN}",
            archive.name
        )
    } else {
        format!("The input is empty, or holds no class. {WHAT_TO_OPEN}")
    }
}

const WHAT_TO_OPEN: &str = "Open a JAR, a WAR, class files, a built project's folder or ZIP, a graph file, or a table of test profiles.";

fn how_to_compile(has_file: impl Fn(&[&str]) -> bool) -> String {
    let command = if has_file(&["pom.xml"]) {
        "mvn test-compile"
    } else if has_file(&["gradlew"]) {
        "./gradlew testClasses"
    } else if has_file(&["build.gradle", "build.gradle.kts"]) {
        "gradle testClasses"
    } else if has_file(&["build.xml"]) {
        "ant"
    } else {
        return "Build the project, then open its folder.".to_owned();
    };
    format!("Run `{command}` in the project's folder, then open that folder.")
}
