//! What people drop, and what has to come of it.

mod archives;
mod damage;
mod limits;
mod names;
mod nothing_to_analyse;
mod once;
mod projects;
mod shaded;

use std::sync::LazyLock;

use jarlab_fixtures::{Files, patched};
use jarlab_program::{InputFile, OpenError, Program, Role};

#[rustfmt::skip]
const SOURCES: &[(&str, &str)] = &[
    ("shop/Cart.java", "package shop; public class Cart { String edition = \"first\"; class Line {} }"),
    ("shop/Item.java", "package shop; public class Item {}"),
    ("shop/package-info.java", "@Deprecated package shop;"),
    ("shop/CartTest.java", "package shop; class CartTest { @org.junit.Test void adds() {} class Case {} }"),
    ("shop/Samples.java", "package shop; class Samples {}"),
    ("billing/Invoice.java", "package billing; public class Invoice {}"),
    ("Foo.java", "class Foo {} class FooTest { public static void main(String[] a) {} } class Blood {} class BloodTest {}"),
    ("org/junit/Test.java", "package org.junit; public @interface Test {}"),
    ("org/hamcrest/Matcher.java", "package org.hamcrest; public interface Matcher {}"),
    ("com/google/common/Lists.java", "package com.google.common; class Lists {} class Maps {}"),
    ("com/google/thirdparty/Trie.java", "package com.google.thirdparty; class Trie {}"),
    ("org/slf4j/Friend.java", "package org.slf4j; class Friend extends Factory {} class Factory {}"),
    ("net/rare/Widget.java", "package net.rare; class Widget {}"),
    ("shop/deps/org/slf4j/Logger.java", "package shop.deps.org.slf4j; class Logger {}"),
    ("shop/deps/com/rare/Gadget.java", "package shop.deps.com.rare; class Gadget {}"),
    ("shop/reactor/core/Rod.java", "package shop.reactor.core; class Rod {}"),
    ("Launcher.java", "package org.springframework.boot.loader; class JarLauncher {}"),
];

static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    let add = |files: Files, &(path, source): &(&str, &str)| files.with(path, source);
    SOURCES.iter().fold(Files::new(), add).compile(&[])
});

const SHOP: [&str; 3] = ["shop/Cart", "shop/Cart$Line", "shop/Item"];

fn classes(prefixes: &[&str]) -> Files {
    CLASSES.only(|path| prefixes.iter().any(|prefix| path.starts_with(prefix)))
}

fn shop() -> Files {
    classes(&["shop/Cart.", "shop/Cart$", "shop/Item", "shop/package-info"])
}

fn shop_tests() -> Files {
    classes(&["shop/CartTest", "shop/Samples"])
}

/// A `shop.Cart` that differs from the one in [`shop`]. The edition has five letters.
fn cart(edition: &str) -> Vec<u8> {
    patched(CLASSES.get("shop/Cart.class"), b"first", edition.as_bytes())
}

fn inputs(files: &Files, role: Option<Role>) -> Vec<InputFile> {
    let input = |(path, bytes): &(String, Vec<u8>)| InputFile {
        role,
        ..InputFile::new(path.clone(), bytes.clone())
    };
    files.0.iter().map(input).collect()
}

fn try_open(files: &Files) -> Result<Program, OpenError> {
    Program::open(&inputs(files, None))
}

fn open(files: &Files) -> Program {
    try_open(files).unwrap()
}

fn file(path: &str, bytes: impl AsRef<[u8]>) -> Files {
    Files::new().with(path, bytes)
}

fn application(program: &Program) -> Vec<&str> {
    program
        .application_classes()
        .map(|class| class.name())
        .collect()
}

/// Each part as `role name`, sorted.
fn parts(program: &Program) -> Vec<String> {
    let parts = program.parts().iter();
    let mut parts: Vec<_> = parts
        .map(|part| format!("{} {}", part.role.name(), part.name))
        .collect();
    parts.sort();
    parts
}

#[track_caller]
fn assert_is_the_shop(program: &Program) {
    assert_eq!(application(program), SHOP);
    assert_eq!(program.warnings(), []);
}
