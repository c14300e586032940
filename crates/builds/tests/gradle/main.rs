//! What Gradle builds mean. Nothing is compiled here, so the sources are empty.

mod compiling;
mod dependencies;
mod projects;
mod robustness;
mod test_tasks;

use std::sync::Arc;

use jarlab_builds::{Layout, Module, Needs};
use jarlab_program::{InputFile, Program};

fn inputs(files: &[(&str, &str)]) -> Vec<InputFile> {
    let input =
        |(path, text): &(&str, &str)| InputFile::new(format!("p/{path}"), text.as_bytes().to_vec());
    files.iter().map(input).collect()
}

/// Of a project in the folder `p`.
fn layout(files: &[(&str, &str)]) -> Arc<Layout> {
    Layout::of(&Program::open(&inputs(files)).unwrap())
}

/// The first, of a project that has a source besides these files.
fn module(files: &[(&str, &str)]) -> Module {
    layout(&[files, &[("src/main/java/A.java", "")]].concat()).modules[0].clone()
}

fn groovy(script: &str) -> Module {
    module(&[("build.gradle", script)])
}

fn kotlin(script: &str) -> Module {
    module(&[("build.gradle.kts", script)])
}

/// The same module, if nothing in it is left unfollowed.
#[track_caller]
fn followed(module: Module) -> Module {
    assert_eq!(module.unhonoured, [""; 0]);
    module
}

fn at<'a>(layout: &'a Layout, folder: &str) -> &'a Module {
    layout
        .modules
        .iter()
        .find(|it| it.folder == format!("p/{folder}/"))
        .unwrap()
}

/// The libraries as `name:version`, in alphabetical order. No repository is at hand, so all of them are missing.
fn libraries(needs: &Needs) -> Vec<String> {
    let mut names: Vec<_> = needs
        .missing
        .iter()
        .map(|it| format!("{}:{}", it.name, it.version))
        .collect();
    names.sort();
    names
}
