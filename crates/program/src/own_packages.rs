//! Tells a class that the project itself should have from one of a library.

use std::collections::BTreeSet;

use crate::names::folder_of;
use crate::{Program, Role, libraries};

/// The start of a package that many unrelated projects share. The longest come first.
const SHARED: [&str; 6] = [
    "org/apache/commons/",
    "com/github/",
    "com/google/",
    "io/github/",
    "org/apache/",
    "org/eclipse/",
];

/// Libraries whose packages start with a plain word, beside those that `libraries` knows.
const PLAINLY_NAMED: [&str; 13] = [
    "android/",
    "feign/",
    "freemarker/",
    "graphql/",
    "java/",
    "javax/",
    "liquibase/",
    "oracle/",
    "reactor/",
    "redis/",
    "retrofit2/",
    "software/",
    "tools/jackson/",
];

/// The packages of the application and of its tests.
#[derive(Clone, Debug, Default)]
pub struct OwnPackages(BTreeSet<String>);

impl OwnPackages {
    pub fn of(program: &Program) -> OwnPackages {
        let groups = program.groups.iter().zip(&program.parts);
        let own = groups.filter(|(_, part)| matches!(part.role, Role::Application | Role::Tests));
        let packages: BTreeSet<_> = own
            .flat_map(|it| &it.0.classes)
            .map(|it| it.package())
            .collect();
        OwnPackages(packages.into_iter().map(str::to_owned).collect())
    }

    /// Whether a class of this name, with dots or slashes, would lie in one of them, under the same owner's name, or under nobody's.
    pub fn would_hold(&self, class: &str) -> bool {
        let class = class.replace('.', "/");
        let package = folder_of(&class);
        // Libraries are named after a domain, and the packages of an exercise are plain words, such as `model`.
        let is_plain = owner(package).matches('/').count() <= 1
            && !PLAINLY_NAMED.iter().any(|it| package.starts_with(it));
        let is_related = || is_plain || self.0.iter().any(|own| owner(own) == owner(package));
        self.0.contains(package) || libraries::of_package(package).is_none() && is_related()
    }
}

/// `com/shop/` for `com/shop/cart/`, and `shop/` for `shop/cart/`.
fn owner(package: &str) -> &str {
    let first_name = |rest: &str| rest.find('/').map_or(0, |slash| slash + 1);
    let start = match SHARED.iter().find(|it| package.starts_with(**it)) {
        Some(shared) => shared.len(),
        // A top-level domain has two or three letters.
        None => Some(first_name(package))
            .filter(|&length| length <= "com/".len())
            .unwrap_or(0),
    };
    &package[..start + first_name(&package[start..])]
}
