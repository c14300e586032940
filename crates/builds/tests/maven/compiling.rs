//! What a module gives the compiler, and what it copies beside the classes.

use jarlab_builds::{Options, Processing};

use crate::*;

const COMPILER: &str = "maven-compiler-plugin";

#[test]
fn each_build_tells_its_level_and_encoding() {
    let options = |level, encoding: &str, parameters| Options {
        level,
        encoding: encoding.to_owned(),
        parameters,
        ..Options::default()
    };
    let unknown = "\u{feff}<project xmlns='x'><name>&oslash;</name><parent><artifactId>firm</artifactId></parent><properties><java.version> 21 </java.version></properties></project>";
    let class_path = r#"<classpath><classpathentry kind="src" path="/other"/><classpathentry kind="src" path="code"/></classpath>"#;
    let (usual, own) = ("p/src/main/java/A.java", "p/code/A.java");
    for (source, build, expected) in [
        (usual, files(&[]), Options::default()),
        (
            own,
            files(&[(
                "p/nbproject/project.properties",
                "javac.source=1.8\nsource.encoding = windows-1252",
            )]),
            options(8, "windows-1252", false),
        ),
        (
            usual,
            files(&[("p/pom.xml", unknown)]),
            options(21, "UTF-8", false),
        ),
        (
            own,
            files(&[
                ("p/.classpath", class_path),
                (
                    "p/.settings/org.eclipse.jdt.core.prefs",
                    "org.eclipse.jdt.core.compiler.source=1.8\r\n",
                ),
                (
                    "p/.settings/org.eclipse.core.resources.prefs",
                    "encoding/<project>=Cp1252\r\n",
                ),
            ]),
            options(8, "Cp1252", false),
        ),
    ] {
        assert_eq!(
            layout(&build.with(source, "")).options_for(source),
            expected
        );
    }
    assert_eq!(options(8, "Cp1252", false).decode(b"\x80"), "€");
    assert_eq!(options(8, "ISO8859_1", false).decode(b"\x80"), "\u{80}");
}

#[test]
fn each_half_has_its_own_options_and_processors() {
    let shared = format!(
        "<configuration><release>11</release><testRelease>21</testRelease>
         <compilerArgs><arg>-Werror</arg><arg>--add-exports</arg><arg>java.base/sun.nio.ch=ALL-UNNAMED</arg><arg>-Astyle=plain</arg></compilerArgs>
         <annotationProcessorPaths><path>{}</path><path>{}</path></annotationProcessorPaths></configuration>",
        coordinates("mapper:1"),
        coordinates("com.google.errorprone:error_prone_core:2.30.0")
    );
    let for_tests = execution(
        "default-testCompile",
        "testCompile",
        "<configuration><proc>none</proc><compilerArgs><arg>--enable-preview</arg></compilerArgs></configuration>",
    );
    let [application, tests] = module(&project(&build(&[plugin(
        COMPILER,
        &(shared + &for_tests),
    )])))
    .halves;
    assert_eq!(
        (
            application.options.level,
            tests.options.level,
            tests.options.is_release
        ),
        (11, 21, true)
    );
    assert_eq!(
        application.options.arguments,
        [
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "-Astyle=plain"
        ]
    );
    assert_eq!(
        (
            tests.options.has_preview,
            tests.options.processing,
            tests.options.arguments
        ),
        (true, Processing::Off, vec![])
    );
    assert_eq!(
        Vec::from_iter(
            application
                .processor_path
                .unwrap()
                .missing
                .iter()
                .map(|it| &it.name)
        ),
        ["mapper"]
    );
}

#[test]
fn a_filter_fills_in_what_is_defined_and_leaves_every_other_byte() {
    let content = format!(
        "<organization><name>Café</name></organization><properties><project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding></properties>
         <build><filters><filter>f.properties</filter></filters>
         <resources><resource><directory>data</directory><filtering>true</filtering></resource></resources><plugins>{}</plugins></build>",
        plugin("maven-resources-plugin", "<configuration><escapeString>\\</escapeString><delimiters><delimiter>{{*}}</delimiter></delimiters></configuration>")
    );
    let module =
        module(&project(&content).with("p/f.properties", "greeting=hi ${project.artifactId}"));
    let filter = module.halves[0].resources[0].tree.filter.as_ref().unwrap();
    let text = b"\xfc a@b.org @project.build.finalName@ {{greeting}} \\${basedir} ${basedir} ${unknown} ${project.organization.name}";
    assert_eq!(
        filter.apply("a.txt", text).unwrap(),
        b"\xfc a@b.org p-1.2 hi p ${basedir} /project/p ${unknown} Caf\xe9"
    );
    assert_eq!(filter.apply("a.PNG", text), None);
}

#[test]
fn added_generated_and_versioned_folders_are_sources_as_the_tests_see_them() {
    let versioned = execution(
        "java11",
        "compile",
        "<configuration><release>11</release><multiReleaseOutput>true</multiReleaseOutput><compileSourceRoots><root>${basedir}/src/main/java11</root></compileSourceRoots></configuration>",
    );
    let added = execution(
        "more",
        "add-source",
        "<configuration><sources><source>src/more</source></sources></configuration>",
    );
    let with_surefire = |configuration: &str| {
        let plugins = [
            plugin(
                COMPILER,
                &format!("<configuration><release>8</release></configuration>{versioned}"),
            ),
            plugin("build-helper-maven-plugin", &added),
            plugin(
                "maven-surefire-plugin",
                &format!("<configuration>{configuration}</configuration>"),
            ),
        ];
        let generated = files(&[
            ("antlr4/a/Lexer.java", ""),
            ("annotations/a/Mapper.java", ""),
            ("api/src/main/java/Api.java", ""),
            ("api/src/test/java/ApiTest.java", ""),
        ]);
        let [half, _] =
            module(&project(&build(&plugins)).with_tree("p/target/generated-sources/", &generated))
                .halves;
        (
            half.options.level,
            Vec::from_iter(half.sources.into_iter().map(|it| it.folder)).join(" "),
        )
    };
    let usual = "p/src/main/java/ p/src/more/ p/target/generated-sources/antlr4/ p/target/generated-sources/api/src/main/java/";
    assert_eq!(with_surefire(""), (8, usual.to_owned()));
    let on_class_path = "<additionalClasspathElements><element>${project.build.outputDirectory}/META-INF/versions/11</element></additionalClasspathElements>";
    assert_eq!(
        with_surefire(on_class_path),
        (11, format!("{usual} p/src/main/java11/"))
    );
}

#[test]
fn a_generator_that_has_not_run_is_named() {
    let project = project(&build(&[plugin(
        "antlr4-maven-plugin",
        &execution("grammar", "antlr4", ""),
    )]));
    assert!(module(&project).unhonoured[0].contains("antlr4-maven-plugin"));
    assert!(
        module(&project.with("p/target/generated-sources/antlr4/Lexer.java", ""))
            .unhonoured
            .is_empty()
    );
}

#[test]
fn a_plugin_that_copies_files_before_the_tests_is_named() {
    let named = |phase: &str| {
        let copying = execution("jars", "copy", &format!("<phase>{phase}</phase>"));
        module(&project(&build(&[plugin(
            "maven-dependency-plugin",
            &copying,
        )])))
        .unhonoured
        .len()
    };
    assert_eq!([named("generate-test-resources"), named("package")], [1, 0]);
}

#[test]
fn a_module_descriptor_gives_its_services_by_their_binary_names() {
    let descriptor = "import a.api.Codec; /* provides x with y; */ module a { uses Codec; provides Codec with a.Plain, a.Codecs.Zip; provides Codec.Factory with a.Maker; }";
    let services =
        module(&project("").with("p/src/main/java/module-info.java", descriptor)).services;
    assert_eq!(
        Vec::from_iter(
            services
                .iter()
                .map(|it| format!("{} {}", it.0, it.1.join(" ")))
        ),
        [
            "a.api.Codec a.Plain a.Codecs$Zip",
            "a.api.Codec$Factory a.Maker"
        ]
    );
}
