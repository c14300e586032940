//! How a POM takes in its profiles, its parent and its managed plugins.

use std::collections::BTreeMap;

use crate::xml::Element;

const NOT_INHERITED: [&str; 6] = [
    "artifactId",
    "modules",
    "name",
    "packaging",
    "parent",
    "profiles",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Merge {
    /// The child's items come first, and its list of resources replaces the parent's.
    Inheritance,
    /// A profile's items come last, and add to every list.
    Injection,
}

/// `dominant` keeps its values, and gains those that only `recessive` has.
pub(super) fn merge(dominant: &mut Element, recessive: &Element, how: Merge) {
    match dominant.name.as_str() {
        "configuration" => merge_configuration(dominant, recessive),
        "dependencies" | "plugins" | "executions" | "goals" | "filters" | "modules" => {
            merge_list(dominant, recessive, how)
        }
        "resources" | "testResources" if how == Merge::Injection => {
            dominant.children.splice(..0, recessive.children.clone());
        }
        "resources" | "testResources" if dominant.items().next().is_some() => {}
        "resources" | "testResources" => dominant.children.clone_from(&recessive.children),
        name => {
            let is_heir = name == "project" && how == Merge::Inheritance;
            let is_leaf = name == "properties";
            for other in &recessive.children {
                if is_heir && NOT_INHERITED.contains(&other.name.as_str()) {
                    continue;
                }
                let known = dominant
                    .children
                    .iter()
                    .position(|it| it.name == other.name);
                match known {
                    Some(_) if is_leaf => {}
                    Some(at) => merge(&mut dominant.children[at], other, how),
                    None => dominant.children.push(inheritable(other, how)),
                }
            }
        }
    }
}

/// Of two declarations of a dependency or a plugin, the later counts, at the earlier one's position.
pub(super) fn merge_duplicates(element: &mut Element) {
    match element.name.as_str() {
        "project" | "build" => element.children.iter_mut().for_each(merge_duplicates),
        "dependencies" | "plugins" => {
            let mut positions = BTreeMap::new();
            for mut item in std::mem::take(&mut element.children) {
                let at = *positions
                    .entry(key(&item))
                    .or_insert(element.children.len());
                let Some(earlier) = element.children.get_mut(at) else {
                    element.children.push(item);
                    continue;
                };
                if item.name == "plugin" {
                    merge(&mut item, earlier, Merge::Injection);
                }
                *earlier = item;
            }
        }
        _ => {}
    }
}

fn merge_list(dominant: &mut Element, recessive: &Element, how: Merge) {
    let own_keys: Vec<_> = dominant.children.iter().map(key).collect();
    let mut gained = Vec::new();
    for other in recessive.items().filter(|it| is_passed_on(it, how)) {
        let other_key = key(other);
        match own_keys.iter().position(|it| *it == other_key) {
            Some(_) if other.name == "dependency" => {}
            Some(at) => merge(&mut dominant.children[at], other, how),
            None => gained.push(inheritable(other, how)),
        }
    }
    let is_first = how == Merge::Injection || dominant.name != "dependencies";
    let at = if is_first { 0 } else { dominant.children.len() };
    dominant.children.splice(at..at, gained);
}

fn key(item: &Element) -> [String; 4] {
    let value = |name, default| item.value(name).unwrap_or(default).to_owned();
    match item.name.as_str() {
        "dependency" => [
            value("groupId", ""),
            value("artifactId", ""),
            value("type", "jar"),
            value("classifier", ""),
        ],
        "plugin" => [
            value("artifactId", ""),
            String::new(),
            String::new(),
            String::new(),
        ],
        "execution" => [
            value("id", "default"),
            String::new(),
            String::new(),
            String::new(),
        ],
        _ => [
            item.text().to_owned(),
            String::new(),
            String::new(),
            String::new(),
        ],
    }
}

fn is_passed_on(element: &Element, how: Merge) -> bool {
    how == Merge::Injection || element.value("inherited") != Some("false")
}

/// The element without the plugins and executions that are not inherited.
fn inheritable(element: &Element, how: Merge) -> Element {
    let children = element.children.iter().filter(|it| is_passed_on(it, how));
    Element {
        name: element.name.clone(),
        text: element.text.clone(),
        children: children.map(|it| inheritable(it, how)).collect(),
    }
}

/// Children of one name pair up in order, unless an attribute `combine.children` or `combine.self` says otherwise.
pub(super) fn merge_configuration(dominant: &mut Element, recessive: &Element) {
    if dominant.value("@combine.self") == Some("override") {
        return;
    }
    if dominant.text().is_empty() {
        dominant.text.clone_from(&recessive.text);
    }
    let mode = dominant
        .value("@combine.children")
        .or(recessive.value("@combine.children"));
    if mode == Some("append") {
        dominant.children.splice(..0, recessive.children.clone());
        return;
    }
    let mut is_paired = vec![false; dominant.children.len()];
    for other in &recessive.children {
        let own = &dominant.children[..is_paired.len()];
        let mut namesakes = (0..own.len())
            .filter(|&at| own[at].name == other.name)
            .peekable();
        if namesakes.peek().is_none() {
            dominant.children.push(other.clone());
        } else if let Some(at) = namesakes.find(|&at| !is_paired[at]) {
            is_paired[at] = true;
            merge_configuration(&mut dominant.children[at], other);
        }
    }
    dominant
        .children
        .retain(|it| it.value("@combine.self") != Some("remove"));
}
