//! Libraries that applications often ship with, known by their packages.

use crate::StoredClass;

#[derive(Debug, PartialEq)]
pub(crate) struct Library {
    /// A word that the library's JARs have in their names.
    pub name: &'static str,
    pub for_tests: bool,
    packages: &'static [&'static str],
}

const fn library(name: &'static str, packages: &'static [&'static str]) -> Library {
    Library {
        name,
        for_tests: false,
        packages,
    }
}

const fn test_library(name: &'static str, packages: &'static [&'static str]) -> Library {
    Library {
        name,
        for_tests: true,
        packages,
    }
}

#[rustfmt::skip]
const KNOWN: &[Library] = &[
    test_library("apiguardian", &["org/apiguardian/"]),
    test_library("assertj", &["org/assertj/"]),
    test_library("easymock", &["org/easymock/"]),
    test_library("hamcrest", &["org/hamcrest/"]),
    test_library("junit", &["junit/", "org/junit/"]),
    test_library("kotest", &["io/kotest/"]),
    test_library("mockito", &["org/mockito/"]),
    test_library("objenesis", &["org/objenesis/"]),
    test_library("opentest4j", &["org/opentest4j/"]),
    test_library("spock", &["spock/", "org/spockframework/"]),
    test_library("testng", &["org/testng/"]),
    library("annotations", &["org/jetbrains/annotations/", "org/intellij/lang/annotations/"]),
    library("antlr", &["antlr/", "org/antlr/"]),
    library("aopalliance", &["org/aopalliance/"]),
    library("args4j", &["org/kohsuke/args4j/"]),
    library("asm", &["org/objectweb/asm/"]),
    library("bcprov", &["org/bouncycastle/"]),
    library("byte-buddy", &["net/bytebuddy/"]),
    library("caffeine", &["com/github/benmanes/caffeine/"]),
    library("checker", &["org/checkerframework/"]),
    library("commons-beanutils", &["org/apache/commons/beanutils/"]),
    library("commons-cli", &["org/apache/commons/cli/"]),
    library("commons-codec", &["org/apache/commons/codec/"]),
    library("commons-collections", &["org/apache/commons/collections/", "org/apache/commons/collections4/"]),
    library("commons-compress", &["org/apache/commons/compress/"]),
    library("commons-csv", &["org/apache/commons/csv/"]),
    library("commons-fileupload", &["org/apache/commons/fileupload/"]),
    library("commons-io", &["org/apache/commons/io/"]),
    library("commons-lang", &["org/apache/commons/lang/", "org/apache/commons/lang3/"]),
    library("commons-logging", &["org/apache/commons/logging/"]),
    library("commons-math", &["org/apache/commons/math/", "org/apache/commons/math3/"]),
    library("commons-text", &["org/apache/commons/text/"]),
    library("error_prone", &["com/google/errorprone/annotations/"]),
    library("groovy", &["groovy/", "org/codehaus/groovy/", "org/apache/groovy/"]),
    library("grpc", &["io/grpc/"]),
    library("gson", &["com/google/gson/"]),
    library("guava", &["com/google/common/", "com/google/thirdparty/"]),
    library("guice", &["com/google/inject/"]),
    library("h2", &["org/h2/"]),
    library("hibernate", &["org/hibernate/"]),
    library("http", &["org/apache/http/", "org/apache/hc/"]),
    library("inject", &["javax/inject/"]),
    library("j2objc", &["com/google/j2objc/"]),
    library("jackson", &["com/fasterxml/jackson/", "tools/jackson/"]),
    library("jakarta", &["jakarta/"]),
    library("javafx", &["javafx/", "com/sun/javafx/"]),
    library("javassist", &["javassist/"]),
    library("jcommander", &["com/beust/jcommander/"]),
    library("jetty", &["org/eclipse/jetty/"]),
    library("jna", &["com/sun/jna/"]),
    library("joda", &["org/joda/"]),
    library("json", &["org/json/"]),
    library("jsoup", &["org/jsoup/"]),
    library("jspecify", &["org/jspecify/"]),
    library("jsr305", &["javax/annotation/"]),
    library("kotlin", &["kotlin/", "kotlinx/"]),
    library("log4j", &["org/apache/log4j/", "org/apache/logging/"]),
    library("logback", &["ch/qos/logback/"]),
    library("lombok", &["lombok/"]),
    library("mysql", &["com/mysql/"]),
    library("netty", &["io/netty/"]),
    library("okhttp", &["okhttp3/"]),
    library("okio", &["okio/"]),
    library("picocli", &["picocli/"]),
    library("postgresql", &["org/postgresql/"]),
    library("protobuf", &["com/google/protobuf/"]),
    library("reactive-streams", &["org/reactivestreams/"]),
    library("reactor", &["reactor/core/", "reactor/netty/", "reactor/util/"]),
    library("rxjava", &["io/reactivex/"]),
    library("scala", &["scala/"]),
    library("servlet", &["javax/servlet/"]),
    library("slf4j", &["org/slf4j/"]),
    library("snakeyaml", &["org/yaml/snakeyaml/"]),
    library("spring", &["org/springframework/"]),
    library("sqlite", &["org/sqlite/"]),
];

/// The library that a package belongs to, and the start of the package that shows it.
/// A shaded JAR may have moved the library under a package of its own.
pub(crate) fn of_package(package: &str) -> Option<(&'static Library, &str)> {
    [0].into_iter()
        .chain(inner_domains(package))
        .find_map(|start| {
            KNOWN.iter().find_map(|library| {
                let prefix =
                    (library.packages.iter()).find(|it| package[start..].starts_with(**it))?;
                Some((library, &package[..start + prefix.len()]))
            })
        })
}

/// Where a reversed domain name starts in the middle of a package, as in `shop/shaded/org/json/`.
pub(crate) fn inner_domains(package: &str) -> impl Iterator<Item = usize> {
    const DOMAINS: &[&str] = &["ch/", "com/", "io/", "javax/", "net/", "org/"];
    let starts = package.match_indices('/').map(|(slash, _)| slash + 1);
    starts.filter(|&start| DOMAINS.iter().any(|it| package[start..].starts_with(it)))
}

/// The library that most of the classes belong to.
pub(crate) fn of_classes(classes: &[StoredClass]) -> Option<&'static Library> {
    let (library, _) = of_package(classes.get(classes.len() / 2)?.package())?;
    let belongs =
        |class: &&StoredClass| library.packages.iter().any(|it| class.name.starts_with(it));
    (2 * classes.iter().filter(belongs).count() > classes.len()).then_some(library)
}
