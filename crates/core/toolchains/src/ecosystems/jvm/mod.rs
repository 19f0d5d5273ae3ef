//! Java, Kotlin, Scala and Groovy, with Maven and Gradle.

mod commands;
mod manifests;
mod report;

pub(crate) use commands::COMMANDS;
use tenter_text::listed;

use super::shell::own_script;
use crate::files::{FilePath, Folder};
use crate::inventory::MethodMarks;
use crate::report::Format;
use crate::route::{Call, Walk};
use crate::toolchain::{BLANK, Toolchain};
use crate::{DeclaredTest, Detected, Ecosystem, Role};

pub(crate) const TOOLCHAIN: Toolchain = Toolchain {
    ecosystem: JVM,
    extensions: EXTENSIONS,
    generated_folders: &[
        ("target", "pom.xml"),
        ("build", GRADLE_FILES),
        (".gradle", ""),
        (".kotlin", ""),
    ],
    settings_folders: ".mvn",
    variables: "MAVEN_ARGS MAVEN_OPTS MAVEN_CONFIG GRADLE_OPTS JAVA_TOOL_OPTIONS ORG_GRADLE_PROJECT_*",
    hiding_marks: &[
        "exit(0)",
        ".halt(",
        "exitProcess(0)",
        "org.junit",
        "org.opentest4j",
        "org.testng",
    ],
    detect,
    has_tests: |folder| {
        folder.has("src/test settings.gradle settings.gradle.kts")
            || folder.mentions("pom.xml", "<module>")
    },
    covers: |_, inner| is_module(inner),
    follow,
    role,
    starting_version: manifests::starting_version,
    declared_tests,
    formats: &[
        Format::new(MAVEN, || Box::new(report::Build::maven())),
        Format::new(GRADLE, || Box::new(report::Build::gradle())),
    ],
    ..BLANK
};

const JVM: Option<Ecosystem> = Some(Ecosystem::Jvm);
const EXTENSIONS: &[&str] = &["java", "kt", "scala", "groovy"];
const MAVEN: &str = "maven";
const GRADLE: &str = "gradle";
const GRADLE_FILES: &str = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts";
const GRADLE_SETTINGS: &str = "settings.gradle settings.gradle.kts";

/// Whether a build above the folder includes it. It may need its siblings, so it is no project.
fn is_module(folder: &Folder) -> bool {
    let name = folder.name();
    !folder.has(GRADLE_SETTINGS)
        && folder.ancestors().skip(1).any(|outer| {
            outer.mentions("pom.xml", &format!("{name}</module>"))
                || outer.mentions(GRADLE_SETTINGS, name)
        })
}

fn detect(folder: &Folder) -> Vec<Detected> {
    let command = match (folder.has("pom.xml"), folder.has(GRADLE_FILES)) {
        (false, false) => return Vec::new(),
        _ if is_module(folder) => return Vec::new(),
        (true, _) if folder.has("mvnw") => "./mvnw test",
        (true, _) => "mvn test",
        _ if folder.has("gradlew") => "./gradlew test",
        _ => "gradle test",
    };
    folder.tested_by(JVM, command)
}

fn follow(call: &Call, walk: &mut Walk) -> bool {
    let (runner, program, tasks) = match call.program() {
        "mvn" | "mvnw" | "mvnd" => (MAVEN, "mvn", "test package verify install integration-test"),
        "gradle" | "gradlew" => (GRADLE, "gradle", "test check build"),
        _ => return false,
    };
    if let Some((wrapper, _)) = own_script(call, &call.command.name, walk) {
        walk.script(wrapper);
    }
    let mut call = call.of(program, call.words());
    if runner == GRADLE {
        call = call.moved_by("-p --project-dir");
    }
    let is_test_task = |task: &str| {
        listed(tasks, task.rsplit(':').next().unwrap_or(task)) || task.ends_with("Test")
    };
    let skips = call.has_flag("-DskipTests -Dmaven.test.skip -x --exclude-task");
    if call.words().iter().any(|word| is_test_task(&word.text)) {
        let mut start = call.clone();
        start.manner.is_sure &= !skips;
        walk.runner(&start, JVM, runner);
    }
    walk.narrow_if(&call, !call.is_whole(""));
    let is_altering = |word: &str| {
        word.starts_with("-P") || (word.starts_with("-D") && !word.starts_with("-Dtest="))
    };
    walk.alter_build_if(&call, call.words().iter().any(|word| is_altering(&word.text)));
    true
}

fn role(file: &FilePath) -> Option<Role> {
    match file.name {
        "pom.xml"
        | "build.gradle"
        | "build.gradle.kts"
        | "settings.gradle"
        | "settings.gradle.kts"
        | "gradle.properties" => Some(Role::Manifest),
        "maven.config" | "jvm.config" | "junit-platform.properties" | "testng.xml" => {
            Some(Role::Settings)
        }
        _ if !EXTENSIONS.contains(&file.extension) => None,
        _ => {
            let source_set = file.folders().skip_while(|folder| *folder != "src").nth(1)?;
            let is_test = source_set.starts_with("test") || source_set.ends_with("Test");
            Some(if is_test { Role::Test } else { Role::Source })
        }
    }
}

fn declared_tests(file: &FilePath, source: &str) -> Vec<DeclaredTest> {
    const MARKS: MethodMarks = MethodMarks {
        attributes: "Test ParameterizedTest RepeatedTest",
        keyword: "",
        skipping: "Disabled Ignore DisabledOnOs EnabledOnOs DisabledIf EnabledIf EnabledOnJre \
            DisabledOnJre EnabledIfEnvironmentVariable EnabledIfSystemProperty",
    };
    let is_found = file.stem.starts_with("Test")
        || ["Test", "Tests", "TestCase"].iter().any(|it| file.stem.ends_with(it));
    if is_found && file.is_under(&["test"]) { MARKS.declared_tests(source) } else { Vec::new() }
}
