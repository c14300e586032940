//! Names classes as briefly as the file allows, and gathers the imports for that.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::bytecode::flags;
use jarlab_program::names::{last_name, parent_of};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::signatures::type_variables;
use crate::classes::{Class, Classes};
use crate::needs::Needs;

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native new \
    null package private protected public return short static strictfp super switch synchronized this throw throws \
    transient true try void volatile while";
/// Member types that a class may inherit from the JDK.
const INHERITED_FROM_JDK: [&str; 4] = ["Builder", "Entry", "Field", "State"];
/// Supertypes that have none of those.
const ROOTS: [&str; 3] = ["java/lang/Enum", "java/lang/Object", "java/lang/Record"];
/// Only damaged classes lie deeper within others.
const DEEPEST_NESTING: usize = 32;

pub fn is_identifier(name: &str) -> bool {
    let is_sign = |it: char| matches!(it, '_' | '$' | '¢'..='¥' | '₠'..='₿');
    name.starts_with(|it| is_xid_start(it) || is_sign(it))
        && name.chars().all(|it| is_xid_continue(it) || is_sign(it))
        && !KEYWORDS.split(' ').any(|it| it == name)
}

/// Whether Java source can declare a class of this name. It cannot for a local or an anonymous one.
pub fn is_declarable<'a>(classes: &'a Classes, mut class: &'a Class) -> bool {
    for _ in 0..DEEPEST_NESTING {
        let Some(nesting) = &class.nesting else {
            return class.name().split('/').all(is_identifier);
        };
        let (Some(outer), Some(simple)) = (&nesting.outer, &nesting.simple_name) else {
            return false;
        };
        let is_regular = is_identifier(simple) && **class.name() == format!("{outer}${simple}");
        match classes.get(outer) {
            Some(outer) if is_regular && !class.definition.has(flags::SYNTHETIC) => class = outer,
            _ => return false,
        }
    }
    false
}

/// Any other name becomes one that no class has, so that it stays a name.
pub fn as_identifier(name: &str) -> String {
    let letter = |it: char| if is_xid_continue(it) { it } else { '_' };
    match is_identifier(name) {
        true => name.to_owned(),
        false => format!("_{}_", String::from_iter(name.chars().map(letter))),
    }
}

#[derive(Clone)]
pub struct Names<'a> {
    classes: &'a Classes,
    names_in_heirs: &'a BTreeSet<String>,
    package: &'a str,
    /// The names of member types, type variables and fields, any of which hides a top-level class somewhere in the file.
    hiding: BTreeSet<String>,
    /// The top-level classes that go by their simple names.
    simple: BTreeMap<String, String>,
}

impl<'a> Names<'a> {
    pub fn new(needs: &'a Needs, top: &'a Class) -> Names<'a> {
        let classes = &needs.integration.classes;
        let mut hiding = BTreeSet::new();
        let names = needs.declared.range(top.name().clone()..).map(|it| it.0);
        let family = names.take_while(|it| it.starts_with(&**top.name()));
        let family = family
            .filter(|it| it.len() == top.name().len() || it[top.name().len()..].starts_with('$'));
        for class in family.filter_map(|it| classes.get(it)) {
            if (classes.ancestry(class).outside.iter()).any(|it| !ROOTS.contains(&&**it)) {
                hiding.extend(INHERITED_FROM_JDK.map(str::to_owned));
            }
            for ancestor in classes.lineage(class) {
                let rows = ancestor.definition.inner_classes().into_iter();
                let members = rows.filter(|it| it.outer.as_ref() == Some(ancestor.name()));
                hiding.extend(members.filter_map(|it| Some(it.simple_name?.to_string())));
                hiding.extend(ancestor.fields().map(|it| it.1.name.to_string()));
            }
            let methods = class.methods().map(|it| Some(it.1));
            for signature in methods
                .chain([None])
                .filter_map(|it| class.signature_of(it))
            {
                hiding.extend(type_variables(&signature));
            }
        }
        Names {
            classes,
            names_in_heirs: &needs.names_in_heirs,
            package: parent_of(top.name()),
            hiding,
            simple: BTreeMap::from([(last_name(top.name()).to_owned(), top.name().to_string())]),
        }
    }

    /// A name for a type of the stub's own, which nothing else in the file has.
    pub fn reserve(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.hiding.contains(&name)
            || self.simple.contains_key(&name)
            || self.names_in_heirs.contains(&name)
            || self.has_in_package(&name)
        {
            name.insert_str(0, "Stub");
        }
        self.hiding.insert(name.clone());
        name
    }

    /// `Map.Entry` for `java/util/Map$Entry`.
    pub fn class(&mut self, name: &str) -> String {
        let (mut top, mut members) = (name, String::new());
        while let Some((outer, member)) = self.split_member(top) {
            members = format!(".{}{members}", as_identifier(member));
            top = outer;
        }
        let (package, simple) = (parent_of(top), last_name(top));
        let is_shadowed = package == "java/lang" && self.has_in_package(simple);
        let is_brief = package.is_empty()
            || !is_shadowed
                && !self.hiding.contains(simple)
                && self
                    .simple
                    .entry(simple.to_owned())
                    .or_insert_with(|| top.to_owned())
                    == top;
        match is_brief {
            true => as_identifier(simple) + &members,
            false => dotted(top) + &members,
        }
    }

    pub fn imports(&self) -> impl Iterator<Item = String> {
        let is_foreign = |it: &&String| ![self.package, "java/lang"].contains(&parent_of(it));
        let foreign = self.simple.values().filter(is_foreign);
        BTreeSet::from_iter(foreign.map(|it| dotted(it))).into_iter()
    }

    fn has_in_package(&self, simple: &str) -> bool {
        let name = format!("{}/{simple}", self.package);
        self.classes.role(name.trim_start_matches('/')).is_some()
    }

    /// Without a class file, a `$` within the name has to tell.
    fn split_member<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        match self.classes.get(name) {
            Some(class) => {
                let outer = class.outer()?;
                let member = name.strip_prefix(&**outer)?.strip_prefix('$')?;
                Some((&name[..outer.len()], member))
            }
            None => (name.rsplit_once('$'))
                .filter(|it| is_identifier(last_name(it.0)) && is_identifier(it.1)),
        }
    }
}

fn dotted(class: &str) -> String {
    Vec::from_iter(class.split('/').map(as_identifier)).join(".")
}
