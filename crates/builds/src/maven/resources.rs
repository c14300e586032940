//! The resources that a Maven module copies, and the filters that it applies to them.

use std::sync::Arc;

use super::executions::{Execution, RESOURCES};
use super::pom::Pom;
use super::{BUILD_HELPER, Names};
use crate::properties::Properties;
use crate::xml::Element;
use crate::{Documents, Filter, Resources, Tree, places};

const DEFAULT_DELIMITERS: [&str; 2] = ["${*}", "@"];
const IMAGES: [&str; 5] = ["jpg", "jpeg", "gif", "bmp", "png"];

/// Files on their way to a folder, which is a place.
pub(super) struct Transfer {
    pub tree: Tree,
    pub target: String,
}

impl Transfer {
    pub fn into_resources(self, output: &str) -> Resources {
        let shared = places::shared_folder(output, &self.target);
        let ascent = "../".repeat(output[shared.len()..].matches('/').count());
        Resources {
            target: format!("{ascent}{}", &self.target[shared.len()..]),
            tree: self.tree,
        }
    }
}

/// The resources of one half. Later ones overwrite earlier ones.
pub(super) fn of_half(pom: &Pom, names: &Names, documents: &Documents) -> Vec<Transfer> {
    let Some(execution) = pom
        .executions(RESOURCES, names.resources_goal)
        .into_iter()
        .next()
    else {
        return Vec::new();
    };
    let (output, filter) = (
        format!("{}{}", pom.folder, names.kind.output()),
        filter(&execution, documents),
    );
    let declared = |element: &Element| transfer(pom, element, &output, &filter);
    let mut transfers: Vec<_> = pom
        .project
        .all(names.resources)
        .into_iter()
        .filter_map(declared)
        .collect();
    if transfers.is_empty() {
        transfers.push(Transfer {
            tree: Tree::whole(format!("{}{}/resources/", pom.folder, names.folder)),
            target: output.clone(),
        });
    }
    for added in pom.executions(BUILD_HELPER, names.resources_added_by) {
        transfers.extend(listed(&added).filter_map(declared));
    }
    transfers
}

/// The transfers of `copy-resources`, which may go anywhere.
pub(super) fn copied(pom: &Pom, documents: &Documents) -> Vec<Transfer> {
    let mut transfers = Vec::new();
    for execution in pom.executions(RESOURCES, "copy-resources") {
        if let Some(output) = execution.value("outputDirectory") {
            let (output, filter) = (pom.place(&output), filter(&execution, documents));
            transfers
                .extend(listed(&execution).filter_map(|it| transfer(pom, it, &output, &filter)));
        }
    }
    transfers
}

fn listed<'a>(execution: &'a Execution) -> impl Iterator<Item = &'a Element> {
    execution
        .configuration
        .child("resources")
        .into_iter()
        .flat_map(Element::items)
}

fn transfer(pom: &Pom, element: &Element, output: &str, filter: &Arc<Filter>) -> Option<Transfer> {
    let [includes, excludes] =
        ["includes/include", "excludes/exclude"].map(|it| pom.values(element, it));
    let mut tree = Tree::new(
        pom.place(&pom.value(element, "directory")?),
        &includes,
        &excludes,
    );
    if pom
        .value(element, "filtering")
        .is_some_and(|it| it == "true")
    {
        tree.filter = Some(filter.clone());
    }
    let target = match pom.value(element, "targetPath").unwrap_or_default() {
        path if path.starts_with('/') => pom.place(&path),
        path => places::resolve(output, &path),
    };
    Some(Transfer { tree, target })
}

/// The templating plugin's parameters have the same names as the resources plugin's.
pub(super) fn filter(execution: &Execution, documents: &Documents) -> Arc<Filter> {
    let pom = execution.pom;
    let mut values: Properties = pom.properties.clone();
    let files = [
        pom.values(&pom.project, "build/filters/filter"),
        execution.list("filters"),
    ]
    .concat();
    for file in files.iter().rev() {
        values.add_defaults(documents.properties(&pom.file(file)));
    }
    // `${*}` is no property, so the list is taken as it is written.
    let written = execution
        .configuration
        .child("delimiters")
        .into_iter()
        .flat_map(Element::items);
    let mut delimiters: Vec<_> = written.map(|it| pom.properties.expand(it.text())).collect();
    if delimiters.is_empty()
        || execution
            .value("useDefaultDelimiters")
            .is_none_or(|it| it != "false")
    {
        delimiters.extend(DEFAULT_DELIMITERS.map(str::to_owned));
    }
    let pair = |delimiter: &String| {
        let (opening, closing) = delimiter.split_once('*').unwrap_or((delimiter, delimiter));
        (!opening.is_empty() && !closing.is_empty())
            .then(|| (opening.to_owned(), closing.to_owned()))
    };
    let images = IMAGES.map(str::to_owned).into_iter();
    Arc::new(Filter {
        values,
        delimiters: delimiters.iter().filter_map(pair).collect(),
        escape: execution.value("escapeString"),
        encoding: execution
            .setting("encoding", "project.build.sourceEncoding")
            .unwrap_or_default(),
        binary_extensions: images
            .chain(execution.list("nonFilteredFileExtensions"))
            .collect(),
    })
}
