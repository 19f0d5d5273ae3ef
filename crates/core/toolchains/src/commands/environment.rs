//! The variables and wrappers that change neither what a runner runs nor what it reports.

use tenter_bash::{Command, Kind, Word, recognise};
use tenter_text::listed;

const HARMLESS_VARIABLES: &str = "CI TERM TZ LANG LC_ALL COLUMNS NO_COLOR FORCE_COLOR CLICOLOR \
    CLICOLOR_FORCE RUST_BACKTRACE RUST_LIB_BACKTRACE RUST_LOG RUST_TEST_THREADS \
    RUST_TEST_NOCAPTURE RUST_MIN_STACK CARGO_TERM_COLOR CARGO_TERM_QUIET CARGO_INCREMENTAL \
    CARGO_BUILD_JOBS CARGO_NET_OFFLINE NODE_ENV PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE \
    PYTHONHASHSEED CGO_ENABLED GOMAXPROCS";

/// Variables that pass flags on, and so are harmless only with these values.
const FLAG_VARIABLES: &str = "RUSTFLAGS RUSTDOCFLAGS";
const STRICTER_FLAGS: [&str; 2] = ["-D warnings", "-Dwarnings"];

/// Names, and the flags that they may have.
const TRANSPARENT_WRAPPERS: [(&str, &str); 4] = [
    ("env command", ""),
    ("time", "-p -v"),
    ("nice", "-n="),
    ("timeout gtimeout", "-k= -s= --kill-after= --signal= --foreground"),
];

/// Whether setting `name` to `value` only affects a runner's speed, strictness or output.
pub fn is_harmless_variable(name: &str, value: &Word) -> bool {
    value.is_literal()
        && !value.text.contains('/')
        && (listed(HARMLESS_VARIABLES, name)
            || (listed(FLAG_VARIABLES, name) && STRICTER_FLAGS.contains(&value.text.as_str())))
}

/// Whether `wrapper` does nothing but run `inner`, the next command of the script, as it is.
pub fn is_transparent_wrapper(wrapper: &Command, inner: &Command) -> bool {
    let before_name =
        wrapper.arguments.strip_suffix(&inner.arguments[..]).and_then(<[_]>::split_last);
    let Some((_, own)) = before_name.filter(|(name, _)| **name == inner.name) else { return false };
    wrapper.kind == Kind::Wrapper
        && wrapper.is_installed_program()
        && own.iter().all(Word::is_literal)
        && TRANSPARENT_WRAPPERS.iter().any(|(names, flags)| {
            listed(names, wrapper.program()) && recognise(own, &[flags]).unknown.is_none()
        })
}
