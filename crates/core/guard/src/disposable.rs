//! What can go without loss, as far as its name and place show: a build makes it again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use tenter_text::listed;
use tenter_toolchains::{Role, is_dependency_folder, is_generated_folder, role};

use crate::wildcard;

/// Names that say so in any kind of project, unless git tracks what is in them.
const SCRATCH_FOLDERS: &str = "build _build dist out target vendor coverage generated tmp temp .tmp \
    cache .cache caches *-cache *_cache log logs _site pods cdk.out storybook-static .angular \
    .aws-sam .dart_tool .docusaurus .expo .output .serverless .terraform .vite";
/// Files that tools put in the folders that they make.
const BUILD_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];
const BUILT_FILES: &str = "*.o *.a *.so *.dylib *.dll *.exe *.class *.jar *.war *.whl *.map \
    *.tmp *.orig *.rej *.bak *.out *.sock *.lock *.lockb package-lock.json pnpm-lock.yaml go.sum";
/// The first bytes of ELF and Mach-O programs.
const PROGRAM_MARKS: [[u8; 4]; 2] = [*b"\x7fELF", *b"\xcf\xfa\xed\xfe"];

const TEMPORARY_FOLDERS: &str =
    "/tmp /var/tmp /private/tmp /var/folders /private/var/folders /dev/shm";
/// What a package manager or an installer puts back.
const INSTALLED_FOLDERS: &str = "/usr/share /usr/local/bin /usr/local/go /usr/local/include \
    /usr/local/lib /usr/local/share /run /var/run /var/cache /var/log /var/lib/apt";
/// The same, within the home folder.
const INSTALLED_IN_HOME: &str = ".npm .pnpm-store .yarn .bun .deno .nvm .node-gyp .cargo/registry \
    .cargo/git .rustup .m2/repository .gradle .ivy2 .nuget .gem .pyenv .rbenv .asdf .sdkman .conda \
    .virtualenvs .local/bin .local/lib .local/pipx .local/share/pnpm .local/share/uv \
    .local/share/virtualenvs .terraform.d/plugins .vscode-server go/pkg go/bin \
    Library/Developer/Xcode/DerivedData AppData/Local/Temp";

const SECRET_FILES: &str =
    ".env* *.env .dev.vars *.pem *.key *.tfvars *.tfstate secrets.* credentials*";
const DATA_FILES: &str = "*.db *.sqlite* *.rdb *.aof *.dump *.sql *.sql.* *.tar* *.tgz";

fn is_named(patterns: &str, path: &Path) -> bool {
    let name = name_of(path).to_ascii_lowercase();
    patterns.split_ascii_whitespace().any(|pattern| wildcard::matches(pattern, &name))
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether the relative `path`, which need not exist, is or lies in something generated.
pub(crate) fn is_named_as_generated(path: &Path) -> bool {
    is_by_product(path)
        || path.ancestors().any(|folder| {
            is_named(SCRATCH_FOLDERS, folder) || is_generated_folder(name_of(folder), &|_| false)
        })
}

/// Whether a build writes `folder`, even if git tracks it.
pub(crate) fn is_build_output(folder: &Path) -> bool {
    let has_sibling = |name: &str| folder.with_file_name(name).exists();
    name_of(folder) == "dist"
        || is_generated_folder(name_of(folder), &has_sibling)
        || BUILD_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// Whether tools write the untracked `folder`. An ignored one needs no manifest beside it.
pub(crate) fn is_generated(folder: &Path, is_ignored: bool) -> bool {
    is_named(SCRATCH_FOLDERS, folder)
        || is_generated_folder(name_of(folder), &|_| is_ignored)
        || is_build_output(folder)
}

pub(crate) fn holds_dependencies(folder: &Path) -> bool {
    is_dependency_folder(name_of(folder))
}

pub(crate) fn is_by_product(file: &Path) -> bool {
    is_named(BUILT_FILES, file) || role(name_of(file)) == Role::ByProduct
}

/// Whether the regular `file` is a compiled program.
pub(crate) fn is_program(file: &Path) -> bool {
    let mut mark = [0; 4];
    File::open(file).and_then(|mut it| it.read_exact(&mut mark)).is_ok()
        && PROGRAM_MARKS.contains(&mark)
}

/// The system's folder for temporary files that `path` is in.
pub(crate) fn temporary_folder_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.to_str().is_some_and(|it| listed(TEMPORARY_FOLDERS, it)))
}

pub(crate) fn is_temporary(path: &Path) -> bool {
    temporary_folder_of(path).is_some()
}

/// Whether the absolute `path` is in a cache or among installed software.
pub(crate) fn is_installed(path: &Path, home: Option<&Path>) -> bool {
    let is_in = |folders: &str, path: &Path| {
        folders.split_ascii_whitespace().any(|it| path.starts_with(it))
    };
    match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(inside) => {
            is_in(INSTALLED_IN_HOME, inside)
                || inside.ancestors().any(|it| is_named("*cache *caches", it))
        }
        None => is_in(INSTALLED_FOLDERS, path),
    }
}

/// Whether `file` is named like the keys and local settings that are kept out of git.
pub(crate) fn holds_secrets(file: &Path) -> bool {
    is_named(SECRET_FILES, file)
}

/// Whether `file` is named like a database or a backup.
pub(crate) fn holds_data(file: &Path) -> bool {
    is_named(DATA_FILES, file)
}
