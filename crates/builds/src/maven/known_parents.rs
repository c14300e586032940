//! What the most common parents mean for compiling and testing, for a project that comes without its own.

use crate::libraries::{Artifact, Version};
use crate::xml::Element;

const UTF_8: &str = "<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>";

/// Commons' parent has set the release since this version.
const COMMONS_WITH_RELEASE: &str = "57";
/// The first version of the Commons parent whose encoding is UTF-8. It was Latin-1 before.
const COMMONS_WITH_UTF_8: &str = "79";

pub(super) fn stand_in(parent: &Artifact) -> Option<Element> {
    let is_from = |version: &str| Version::of(&parent.version) >= Version::of(version);
    let content = match (parent.group.as_str(), parent.name.as_str()) {
        ("org.springframework.boot", "spring-boot-starter-parent") => spring_boot(is_from("3")),
        ("org.apache.commons", "commons-parent") => commons(is_from(COMMONS_WITH_UTF_8), is_from(COMMONS_WITH_RELEASE)),
        ("org.apache", "apache") | ("org.apache.maven", "maven-parent") => format!(
            "<properties>{UTF_8}<maven.compiler.target>8</maven.compiler.target>
               <maven.compiler.source>${{maven.compiler.target}}</maven.compiler.source></properties>"
        ),
        ("org.sonatype.oss", "oss-parent") => format!("<properties>{UTF_8}</properties>"),
        _ => return None,
    };
    Element::parse("", &format!("<project>{content}</project>")).ok()
}

fn spring_boot(is_for_java_17: bool) -> String {
    let (level, setting) = if is_for_java_17 {
        (17, "release")
    } else {
        (8, "source")
    };
    let settings_files = |tag: &str| {
        let patterns =
            ["yml", "yaml", "properties"].map(|it| format!("<{tag}>**/application*.{it}</{tag}>"));
        format!(
            "<directory>src/main/resources</directory><{tag}s>{}</{tag}s>",
            patterns.concat()
        )
    };
    let (filtered, others) = (settings_files("include"), settings_files("exclude"));
    format!(
        "<properties>{UTF_8}<java.version>{level}</java.version><resource.delimiter>@</resource.delimiter>
           <maven.compiler.{setting}>${{java.version}}</maven.compiler.{setting}>
           <maven.compiler.parameters>true</maven.compiler.parameters></properties>
         <build>
           <resources><resource>{filtered}<filtering>true</filtering></resource><resource>{others}</resource></resources>
           <pluginManagement><plugins><plugin><artifactId>maven-resources-plugin</artifactId><configuration>
             <delimiters><delimiter>${{resource.delimiter}}</delimiter></delimiters><useDefaultDelimiters>false</useDefaultDelimiters>
           </configuration></plugin></plugins></pluginManagement>
         </build>"
    )
}

fn commons(is_utf_8: bool, has_release: bool) -> String {
    let encoding = if is_utf_8 { "UTF-8" } else { "ISO-8859-1" };
    let release = match has_release {
        true => "<maven.compiler.release>${maven.compiler.target}</maven.compiler.release>",
        false => "",
    };
    let resources = |tag: &str, set: &str| {
        format!(
            "<{tag}s><{tag}><directory>src/{set}/resources</directory></{tag}>
               <{tag}><directory>.</directory><targetPath>META-INF</targetPath>
                 <includes><include>NOTICE*</include><include>LICENSE*</include></includes></{tag}></{tag}s>"
        )
    };
    format!(
        "<properties><commons.encoding>{encoding}</commons.encoding><maven.compiler.target>8</maven.compiler.target>{release}
           <project.build.sourceEncoding>${{commons.encoding}}</project.build.sourceEncoding></properties>
         <build>{}{}</build>",
        resources("resource", "main"),
        resources("testResource", "test")
    )
}
