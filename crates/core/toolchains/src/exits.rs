//! Source that ends the process with success as soon as it is loaded.

use tenter_text::listed;

use crate::files::FilePath;

const EXITS: &str = "exit exit0 exit() exit(0) exit!(0) quit() sys.exit() sys.exit(0) os._exit(0) \
    raiseSystemExit raiseSystemExit(0) process.exit() process.exit(0)";
const SHELL_EXTENSIONS: [&str; 3] = ["sh", "bash", ""];

/// Whether the file at `path` exits with 0 outside any function or condition. A shell script counts
/// only if one of the scripts whose text `loaders` gives reads it with `.`, since one that is started
/// ends only itself.
pub fn exits_when_loaded(path: &str, source: &str, loaders: &dyn Fn() -> String) -> bool {
    let file = FilePath::new(path);
    let outermost = source.lines().filter(|line| !line.starts_with([' ', '\t']));
    let mut statements =
        outermost.filter(|line| !line.contains(['{', ':'])).flat_map(|line| line.split(';'));
    let loads_it = |line: &str| {
        line.contains(file.name)
            && line.split_whitespace().next().is_some_and(|word| listed(". source", word))
    };
    statements.any(|statement| listed(EXITS, &statement.split_whitespace().collect::<String>()))
        && (!SHELL_EXTENSIONS.contains(&file.extension) || loaders().lines().any(loads_it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exit_that_ends_the_caller_counts() {
        let loaders = || ". ./add.sh\nsh ./tool.sh".to_owned();
        for (path, source, expected) in [
            ("add.sh", "add() { :; }\nexit 0", true),
            ("add.sh", "die() { echo; exit 0; }", false),
            ("tool.sh", "exit 0", false),
            ("price.py", "import sys; sys.exit(0)", true),
            ("price.py", "if __name__ == '__main__':\n    sys.exit(0)", false),
        ] {
            assert_eq!(exits_when_loaded(path, source, &loaders), expected, "{source}");
        }
    }
}
