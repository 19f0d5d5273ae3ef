//! Size and depth neither hide a danger nor stop ordinary work.

use tenter_guard::{Severity, approve, object};

use crate::scratch::Scratch;

#[test]
fn padding_hides_no_danger() {
    let scratch = Scratch::new();
    for line in [
        format!("{}rm -rf /", "true; ".repeat(150_000)),
        format!("{}rm -rf /", " ".repeat(25 << 20)),
        format!("{}rm -rf /{}", "echo $(".repeat(500), ")".repeat(500)),
        format!("{}rm -rf /", "env ".repeat(500)),
        format!("rm -{}r {}/", "f".repeat(9_000), "a ".repeat(2_000)),
        format!("rm -rf /{}", "./".repeat(1_000)),
        format!("find {}/ -delete", "a ".repeat(2_000)),
        format!("find {}{}-delete;", "a ".repeat(100), "-name b ".repeat(80)).repeat(25),
        format!("echo '{}/' | xargs rm -rf", "a ".repeat(50_000)),
        format!("echo '{}/' | xargs -I@ rm -rf @", "a ".repeat(50_000)),
        format!("echo '{}a /' | xargs -I@ rm -rf @", " ".repeat(50_000)),
        format!("echo {}/ | xargs -I@ rm -rf @", "a ".repeat(2_000)),
    ] {
        assert!(object(&line, &scratch.around()).is_some(), "{line:.40}");
    }
}

#[test]
fn a_big_document_is_judged_by_what_follows_it() {
    let scratch = Scratch::new();
    let write = format!("cat > a.rs <<'EOF'\n{}EOF\n", "fn a() { b([(rm -rf /\n".repeat(10_000));
    assert_eq!(object(&write, &scratch.around()), None);
    let objection = object(&format!("{write}rm -rf ~"), &scratch.around());
    assert_eq!(objection.unwrap().severity, Severity::Deny);
}

#[test]
fn deep_nesting_is_never_approved() {
    let scratch = Scratch::new();
    let nested = |depth| format!("{}cargo test{}", "( ".repeat(depth), " )".repeat(depth));
    assert!(approve(&nested(3), &scratch.around(), &|_| None).is_ok());
    assert!(approve(&nested(500), &scratch.around(), &|_| None).is_err());
}
