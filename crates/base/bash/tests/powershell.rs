//! What a PowerShell line is read as. No line is ever run.
#![cfg(unix)]

use std::path::Path;

use tenter_bash::{Command, Flaw, Kind, Script, Shell, Start, UNKNOWN, Unreadable};

const LINES: &str = include_str!("powershell.txt");

fn read(shell: Shell, line: &str) -> Result<Script, Unreadable> {
    let variables = [("HOME", Path::new("/home/me"))];
    shell.read(line, Start { variables: &variables, ..Start::in_folder(Path::new("/project")) })
}

/// The programs and what they write to, with commas between words and `?` for what is unknown.
/// A value that is only handed on is left out.
fn outline(commands: &[Command]) -> String {
    let programs = commands.iter().filter(|it| it.kind == Kind::Program).filter_map(|command| {
        let files = command.redirects.iter().filter_map(|it| it.written());
        let files: Vec<_> = files.map(|file| format!(">{}", file.text)).collect();
        let is_value = ["", "echo"].contains(&command.program()) && files.is_empty();
        let words = command.words().chain(files.iter().map(String::as_str));
        (!is_value).then(|| words.collect::<Vec<_>>().join(","))
    });
    programs.collect::<Vec<_>>().join(" ; ").replace(UNKNOWN, "?").replace('\n', "⏎")
}

#[test]
fn lines_are_read_as_their_posix_equivalents() {
    let rows = LINES.lines().filter_map(|row| row.split_once(" ⇒ "));
    let mut wrong = Vec::new();
    for (line, expected) in rows {
        for line_break in ["\n", "\r\n"] {
            let found = match read(Shell::PowerShell, &line.replace('⏎', line_break)) {
                Ok(script) => outline(&script.commands).replace('\r', ""),
                Err(Unreadable { flaw, legible }) => {
                    format!("{flaw:?}: {}", outline(&legible.commands))
                }
            };
            if found != expected {
                wrong.push(format!("{line}\n  not {expected}\n  but {found}"));
            }
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn bash_is_followed_into_powershell_and_cmd() {
    for (line, expected) in [
        (r"powershell.exe -NoProfile -Command 'Remove-Item -Recurse ~\a'", "rm,-r,/home/me/a"),
        (r"cmd //c rd //s //q 'a b'", "rm,-rf,a b"),
    ] {
        assert_eq!(outline(&read(Shell::Bash, line).unwrap().commands), expected, "{line}");
    }
}

#[test]
fn the_folder_is_tracked() {
    for (line, expected) in [
        (r"Set-Location -Path a\..\b; x", "/project/b"),
        ("cd; x", "/home/me"),
        (r"Push-Location ~\a; Pop-Location; x", "/project"),
        (r"cmd /c 'cd /d C:\a && x'", "/a"),
        ("Start-Process x -WorkingDirectory a", "/project/a"),
    ] {
        let last = read(Shell::PowerShell, line).unwrap().commands.pop().unwrap();
        assert_eq!(last.folder.as_deref(), Some(Path::new(expected)), "{line}");
    }
}

#[test]
fn a_line_goes_on_after_a_failed_set_location_unless_told_to_stop() {
    let start = Start::in_folder(Path::new("/project"));
    let goes_on = |line| Shell::PowerShell.read_if_cd_fails(line, start, &|_| false).is_some();
    assert!(goes_on("Set-Location missing; x"));
    assert!(!goes_on("Set-Location missing && x"));
    assert!(!goes_on("Set-Location missing -ErrorAction Stop; x"));
    assert!(!goes_on("$ErrorActionPreference = 'Stop'; cd missing; x"));
    assert!(!goes_on("New-Item -ItemType Directory new | Out-Null; cd new; x"));
}

#[test]
fn size_and_depth_are_bounded() {
    for opener in [
        "(",
        "{",
        "$(",
        "\"$(",
        "@{a=",
        "$a=",
        "$a[",
        "if (a) {",
        "return ",
        "switch (a) {",
        "iex ",
    ] {
        let flaw = read(Shell::PowerShell, &opener.repeat(20_000)).err().map(|it| it.flaw);
        assert!(flaw >= Some(Flaw::TooDeep), "{opener}");
    }
    for link in ["a && ", "a | ", "1+", "[a]", "!", "a,", "$a=$a+$a+'x';"] {
        let flaw = read(Shell::PowerShell, &link.repeat(50_000)).unwrap_err().flaw;
        assert_eq!(flaw, Flaw::TooLong, "{link}");
    }
    assert!(read(Shell::PowerShell, &format!("$a{}", ".Delete().b[0]".repeat(1_000))).is_ok());
}

#[test]
fn a_big_here_string_is_only_text() {
    let line = format!("@'\n{}'@ | Set-Content a; b", "fn a() { $(rm x) \"\n".repeat(10_000));
    assert_eq!(outline(&read(Shell::PowerShell, &line).unwrap().commands), "tee,a ; b");
}
