use jarlab_program::{PartId, Role};

use crate::*;

fn pom(group: &str, artifact: &str) -> String {
    format!("META-INF/maven/{group}/{artifact}/pom.properties")
}

#[test]
fn bundled_packages_are_parts_that_can_be_flipped() {
    let jar = shop()
        .with_tree(
            "",
            &classes(&["com/google/common", "net/rare", "shop/deps"]),
        )
        .with(&pom("shop", "shop"), "")
        .with(&pom("net.rare", "widgets"), "");
    let mut program = open(&file("shop-1.0-all.jar", jar.zip()));
    assert_is_the_shop(&program);
    assert_eq!(
        parts(&program),
        [
            "application shop-1.0-all.jar",
            "library shop-1.0-all.jar!/com/google/common",
            "library shop-1.0-all.jar!/net/rare",
            "library shop-1.0-all.jar!/shop/deps/com/rare",
            "library shop-1.0-all.jar!/shop/deps/org/slf4j",
        ]
    );
    program.set_role(PartId(2), Role::Application);
    assert_eq!(
        application(&program),
        [&["net/rare/Widget"][..], &SHOP].concat()
    );
}

#[test]
fn the_main_class_shows_which_artifact_is_foreign() {
    let jar = shop()
        .with_tree("", &classes(&["net/rare"]))
        .with("META-INF/MANIFEST.MF", "Main-Class: shop.Cart\n")
        .with(&pom("net.rare", "widgets"), "");
    assert_is_the_shop(&open(&file("app.jar", jar.zip())));
}

#[test]
fn a_name_that_mentions_a_library_does_not_make_it_the_jars_own() {
    let jar = shop().with_tree("", &classes(&["com/google"]));
    assert_is_the_shop(&open(&file("guava-demo.jar", jar.zip())));
}

#[test]
fn a_jars_own_packages_stay_together() {
    let renamed = shop()
        .with_tree("", &classes(&["billing", "shop/reactor"]))
        .with(&pom("shop", "shop"), "");
    let guava = classes(&["com/google", "billing"]);
    for (name, jar) in [("renamed.jar", renamed), ("guava-33.jar", guava)] {
        assert_eq!(
            parts(&open(&file(name, jar.zip()))),
            [format!("application {name}")]
        );
    }
}

#[test]
fn a_class_in_a_librarys_package_is_the_jars_own_unless_the_library_is_there() {
    let with = |prefix| {
        open(&file(
            "app.jar",
            shop().with_tree("", &classes(&[prefix])).zip(),
        ))
    };
    assert_eq!(
        application(&with("org/slf4j/Friend")),
        [&["org/slf4j/Friend"][..], &SHOP].concat()
    );
    assert_is_the_shop(&with("org/slf4j/"));
}
