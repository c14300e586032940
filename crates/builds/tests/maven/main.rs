//! What Maven builds mean. Nothing is compiled here, so the sources are empty.

mod compiling;
mod libraries;
mod model;
mod surefire;

use std::sync::Arc;

use jarlab_builds::{Layout, Module};
use jarlab_fixtures::Files;
use jarlab_program::{InputFile, Program};

fn inputs(files: &Files) -> Vec<InputFile> {
    let input = |(path, bytes): &(String, Vec<u8>)| InputFile::new(path.clone(), bytes.clone());
    files.0.iter().map(input).collect()
}

fn files(entries: &[(&str, &str)]) -> Files {
    (entries.iter()).fold(Files::new(), |all, (path, text)| all.with(path, text))
}

fn layout(files: &Files) -> Arc<Layout> {
    Layout::of(&Program::open(&inputs(files)).unwrap())
}

/// One module in the folder `p`, with a source.
fn project(content: &str) -> Files {
    files(&[
        ("p/pom.xml", &pom("p:1.2", content)),
        ("p/src/main/java/A.java", ""),
    ])
}

fn module(files: &Files) -> Module {
    layout(files).modules.last().unwrap().clone()
}

/// `name:version` in the group `org.shop`, or `group:name:version`.
fn coordinates(text: &str) -> String {
    let mut parts: Vec<_> = text.split(':').collect();
    if parts.len() < 3 {
        parts.insert(0, "org.shop");
    }
    let tagged = ["groupId", "artifactId", "version"].into_iter().zip(parts);
    tagged
        .map(|(tag, text)| format!("<{tag}>{text}</{tag}>"))
        .collect()
}

fn pom(artifact: &str, content: &str) -> String {
    format!("<project>{}{content}</project>", coordinates(artifact))
}

fn parent(artifact: &str) -> String {
    format!("<parent>{}</parent>", coordinates(artifact))
}

/// Each is coordinates, and then perhaps a space and further elements.
fn dependencies(list: &[&str]) -> String {
    let dependency = |text: &&str| {
        let (artifact, more) = text.split_once(' ').unwrap_or((text, ""));
        format!("<dependency>{}{more}</dependency>", coordinates(artifact))
    };
    format!(
        "<dependencies>{}</dependencies>",
        String::from_iter(list.iter().map(dependency))
    )
}

fn plugin(name: &str, content: &str) -> String {
    format!("<plugin><artifactId>{name}</artifactId>{content}</plugin>")
}

fn build(plugins: &[String]) -> String {
    format!("<build><plugins>{}</plugins></build>", plugins.concat())
}

fn configured(name: &str, configuration: &str) -> String {
    build(&[plugin(
        name,
        &format!("<configuration>{configuration}</configuration>"),
    )])
}

fn execution(id: &str, goal: &str, content: &str) -> String {
    format!(
        "<executions><execution><id>{id}</id><goals><goal>{goal}</goal></goals>{content}</execution></executions>"
    )
}
