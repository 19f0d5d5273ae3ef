//! What a line is read as.

use std::path::Path;

use tenter_bash::{
    Command, Flaw, Kind, Redirect, Script, Shell, Start, Status, UNKNOWN, Unreadable, Word,
};

fn read(line: &str) -> Result<Script, Unreadable> {
    let variables = [("HOME", Path::new("/home/me"))];
    let start = Start { variables: &variables, ..Start::in_folder(Path::new("/project")) };
    tenter_bash::read(line, start)
}

fn commands(line: &str) -> Vec<Command> {
    read(line).unwrap_or_else(|error| panic!("{line}: {error}")).commands
}

/// The programs, with commas between words and `?` for what is unknown.
fn outline(commands: &[Command]) -> String {
    let programs =
        commands.iter().filter(|it| it.kind == Kind::Program && !it.program().is_empty());
    let programs: Vec<_> = programs.map(|it| it.words().collect::<Vec<_>>().join(",")).collect();
    programs.join(" ; ").replace(UNKNOWN, "?")
}

#[test]
fn spellings_are_normalised() {
    for (line, expected) in [
        (r#"/bin/r\m "-r"'f' $'\x2f\164mp' """#, "rm,-rf,/tmp,"),
        ("ls ~ ~/a $HOME \"${HOME}\" '~' \"~\"", "ls,/home/me,/home/me/a,/home/me,/home/me,~,~"),
        ("dd of=~/x", "dd,of=/home/me/x"),
        ("a='x y'; ls $a \"$a\" $b ${b:-z}", "ls,x,y,x y,?,z"),
        ("a=1 ls $a", "ls,?"),
        ("ls <&-a", "ls,a"),
        ("e=; $e $SUDO ls $e", "ls,?"),
        ("(a=1); export b=2; ls $a $b", "export,b=2 ; ls,?,2"),
        ("a=(x y); ls \"${a[@]}\"", "ls,x,y"),
        ("ls a{b,c}{1,2} {} {x} {1..9} '{a,b}'", "ls,ab1,ab2,ac1,ac2,{},{x},?,{a,b}"),
        ("ls \\\n -l a#b # c", "ls,-l,a#b"),
        ("ls $(echo a) `pwd`", "echo,a ; pwd ; ls,a,/project"),
        ("ls if then fi } 2 >x 2>&1", "ls,if,then,fi,},2"),
    ] {
        assert_eq!(outline(&commands(line)), expected, "{line}");
    }
}

#[test]
fn commands_are_found_wherever_they_stand() {
    for (line, expected) in [
        ("a && b || c | d & e\nf &&\n\ng", "a ; b ; c ; d ; e ; f ; g"),
        ("( (a) ); { b; } >x; ((c) ); time (d); ! e", "a ; b ; c ; d ; e"),
        ("if a; then b; elif c\nthen d; else e; fi", "a ; b ; c ; d ; e"),
        ("for x in 1 2\ndo a $x; done; while b; do c; done", "a,1 ; a,2 ; b ; c"),
        ("for ((i=0; i<$(a); i++)); do b; done; ((i<<1))", "a ; b ; let,?"),
        ("x=$(case $y in (a|b) c;; fi) d;; esac); e", "c ; d ; e"),
        ("(case a in b) c;; esac)", "c"),
        ("[[ -n $(a) && x =~ (b|c) ]] && d", "a ; [[,-n,?,x,=~,b,c,]] ; d"),
        ("f()\n{ a $1; }; function g { f x; }; g", "a,? ; a,x ; a,x"),
        ("a <(b) >(c) ${x:-$(d)} $((1+$(e))) ${x/y/`f`}", "b ; c ; d ; e ; f ; a,?,?,?,?,?"),
        ("a <<E $(b)\n$(c) \\$(d) it's\nE\ne", "c ; b ; a,? ; e"),
        ("a <<'E' <<-F\n$(b)\nE\n\t`c`\n\tF\nd", "c ; a ; d"),
        ("a \"$(cat <<'E'\nit's ) \"\nE\n)\"; b", "cat ; a,it's ) \" ; b"),
        ("sudo -u me env -i A=1 nice -n 5 timeout -k 1 5 nohup a -x", "a,-x"),
        ("bash -lc 'a $1' _ x; eval \"b; c\"; command -v d", "a,x ; b ; c ; command,-v,d"),
        ("bash -euo pipefail <<E\na\nE\nsh <<< b; echo c | sh", "a ; b ; echo,c ; c"),
        ("echo x y | xargs a; b | xargs -I% c %/z", "echo,x,y ; a,x,y ; b ; c,?/z"),
        (r"find a -name '*.o' -exec b {} \; -exec c {} +", "b,a/**/*.o ; c,a/**/*.o"),
    ] {
        assert_eq!(outline(&commands(line)), expected, "{line}");
    }
}

#[test]
fn the_folder_is_tracked() {
    for (line, expected) in [
        ("cd a/../b && x", Some("/project/b")),
        ("cd; x", Some("/home/me")),
        ("(cd /a); cd /b | c; bash -c 'cd /d'; x", Some("/project")),
        ("pushd /a; popd; x", Some("/project")),
        ("builtin cd /a; nice cd /b; x", Some("/a")),
        ("env -C /a x", Some("/a")),
        ("cd $somewhere; x", None),
    ] {
        assert_eq!(
            commands(line).pop().unwrap().folder.as_deref(),
            expected.map(Path::new),
            "{line}"
        );
    }
}

#[test]
fn a_status_says_what_exit_code_zero_shows() {
    for (line, expected) in [
        ("a || b && x && c", Status::Succeeded),
        ("set -o pipefail; x | a", Status::Succeeded),
        ("set -e; x; a", Status::Ignored),
        ("(set -e; x; a)", Status::Ignored),
        ("eval 'set -e; x; a'", Status::Ignored),
        ("bash -c 'set -eo pipefail; x | a; b'", Status::Succeeded),
        ("sh -e <<E && b\nx\na\nE", Status::Succeeded),
        ("a || x", Status::Ignored),
        ("sh -ec 'x && a; b'", Status::Ignored),
        ("sh -ec '{ x; a; } && b'", Status::Ignored),
        ("sh -c 'a && set -e; x; b'", Status::Ignored),
        ("a $(x)", Status::Ignored),
        ("set -o pipefail; sh -c 'x | a'", Status::Piped),
        ("{ x; } & a", Status::Background),
    ] {
        let commands = commands(line);
        assert_eq!(
            commands.iter().find(|it| it.program() == "x").unwrap().status,
            expected,
            "{line}"
        );
    }
}

#[test]
fn what_is_legible_survives_a_syntax_error() {
    for (line, expected) in [
        ("a\nb 'c", "a ; b"),
        ("a\nif b; then c | d\ne", "a ; b ; c ; d ; e"),
        ("a )\nb", "a ; b"),
        ("a <<E\n$(b) `\nE\nc", "b ; a ; c"),
    ] {
        let Unreadable { flaw, legible } = read(line).unwrap_err();
        assert_eq!((flaw, outline(&legible.commands).as_str()), (Flaw::Syntax, expected), "{line}");
    }
}

#[test]
fn absurd_nesting_is_refused() {
    let openers = [
        "( ",
        "(",
        "{ ",
        "$(",
        "\"$(",
        "${a:-",
        "<(",
        "a=(",
        "if ",
        "case a in b) ",
        "f() { ",
        "$((",
    ];
    for opener in openers.into_iter().chain(["if a; then ", "cat <<E\n$("]) {
        assert_eq!(read(&opener.repeat(20_000)).unwrap_err().flaw, Flaw::TooDeep, "{opener}");
    }
    for wrapper in ["sudo ", "eval "] {
        assert_eq!(read(&wrapper.repeat(100)).unwrap_err().flaw, Flaw::TooDeep, "{wrapper}");
    }
}

#[test]
fn explosive_expansion_is_refused() {
    for line in [
        format!("a {}", "{a,b}".repeat(40)),
        format!("a=xx; {}", "a=$a$a; ".repeat(60)),
        format!("{} a; {}", "for x in 1 2 3 4; do ".repeat(20), "done; ".repeat(20)),
        "a;".repeat(200_000),
        format!("[[ {}", "(".repeat(200_000)),
    ] {
        assert_eq!(read(&line).unwrap_err().flaw, Flaw::TooLong, "{line:.40}");
    }
}

#[test]
fn a_big_document_is_only_text() {
    let body = "fn a(b: [u8; 1]) { if (c { $d ${e} '\n".repeat(3_000);
    for delimiter in ["E", "'E'"] {
        assert_eq!(outline(&commands(&format!("a <<{delimiter}\n{body}E\nb"))), "a ; b");
    }
}

/// The module `syntax::bash` says which library fails on which, and how.
#[test]
fn input_that_defeats_the_parser_libraries_is_read() {
    let braces = "{".repeat(9_000);
    for (line, expected) in [
        (format!("a {}1{}", "${a[".repeat(8), "]}".repeat(8)), "a,?"),
        (
            "a ~99999999999999999999999 99999999999>x".to_owned(),
            "a,/home/99999999999999999999999,99999999999",
        ),
        ("a \"$(cat <<'E'\nit's 1) \"\nE\n)\"".to_owned(), "cat ; a,it's 1) \""),
        ("a $(b $(c $(d)))".to_owned(), "d ; c,? ; b,? ; a,?"),
        (format!("a <<'E'\n{}\nE\nb", "${a:-".repeat(20_000)), "a ; b"),
        (format!("a {braces}"), &format!("a,{braces}")),
    ] {
        assert_eq!(outline(&commands(&line)), expected, "{line:.40}");
    }
    assert_eq!(read(&"${a:-".repeat(20_000)).unwrap_err().flaw, Flaw::TooDeep);
    assert_eq!(read(&"{".repeat(100_000)).unwrap_err().flaw, Flaw::TooLong);
}

#[test]
fn zsh_is_read_where_bash_has_no_use_for_the_words() {
    for (line, expected) in [
        ("a $PWD:h ${HOME:h} \"$HOME:h:h\" $HOME:h/x $HOME:t $x:h", "a,/,/home,/,/home/x,me,?"),
        ("f=b/c.d; a $f:r $f:e $f:t:r $f:A $f:h:h ${f:u}", "a,b/c,d,c,/project/b/c.d,.,B/C.D"),
        (
            "i=x; a $i:test $i:refs/heads/b $PWD:/app ${i:1}",
            "a,x:test,x:refs/heads/b,/project:/app,?",
        ),
        ("a *(.) ~/*(DN) **/*(om[1,3]) ~(/) ~/x(:h)", "a,*,/home/me/*,**/*,/home/me,/home/me"),
        ("a (b|c)/* d.(e|f) @(g|h) !(i|j)", "a,b/*,c/*,d.e,d.f,g,h,*"),
        ("=rm x; sudo =rm y; a =(b) = == =~", "rm,x ; rm,y ; b ; a,?,=,==,=~"),
        ("a &!\nb &| c &!", "a ; b ; c"),
        ("noglob a; nocorrect b; repeat 3 c", "a ; b ; c"),
    ] {
        assert_eq!(outline(&commands(line)), expected, "{line}");
    }
}

#[test]
fn a_forced_write_is_a_write() {
    let file = || Word::literal("/home/me/x");
    for operator in [">|", ">!", "2>!", "&>!", "&>|", ">&!", ">&|"] {
        let line = format!("a {operator} ~/x");
        assert_eq!(commands(&line)[0].redirects, [Redirect::Write(file())], "{line}");
    }
    for operator in [">>!", ">>|", "&>>!", ">>&", ">>&|"] {
        let line = format!("a {operator} ~/x");
        assert_eq!(commands(&line)[0].redirects, [Redirect::Append(file())], "{line}");
    }
}

#[test]
fn a_cd_that_may_fail_or_be_skipped_leaves_the_shell_where_it_was() {
    let is_folder = |path: &Path| Path::new("/project/build").starts_with(path);
    let folder_of_x = |line| {
        let start = Start::in_folder(Path::new("/project"));
        let script = Shell::Bash.read_if_cd_fails(line, start, &is_folder)?;
        script.commands.into_iter().rfind(|command| command.program() == "x")?.folder
    };
    for (line, expected) in [
        ("cd missing; x", "/project"),
        ("cd $unknown\nx", "/project"),
        ("set -e; cd missing; x", "/project"),
        ("cd missing && a; x", "/project"),
        ("cd missing || echo no; x", "/project"),
        ("cd missing || x", "/project"),
        ("(pushd missing; x)", "/project"),
        ("{ cd missing; }; x", "/project"),
        ("f() { cd $1; }; f missing; x", "/project"),
        ("make && cd build; x", "/project"),
        ("[ -d missing ] && cd missing; x", "/project"),
        ("if a; then cd build; fi; x", "/project"),
        ("if cd missing; then a; else x; fi", "/project"),
        ("rm -r build; cd build; x", "/project"),
        ("cd build; cd missing; x", "/project/build"),
        ("cd missing; cd build; x", "/project/build"),
    ] {
        assert_eq!(folder_of_x(line).as_deref(), Some(Path::new(expected)), "{line}");
    }
    for line in [
        "cd build; x",
        "cd build && make; x",
        "cd missing && x",
        "cd missing && { a; x; }",
        "cd missing || exit; x",
        "cd missing || { echo no; return 1; }; x",
        "if ! cd missing; then exit 1; fi; x",
        "bash -ec 'cd missing; x'",
        "mkdir -p new/a && cd new; x",
        "rm -r build; mkdir build; cd build; x",
        "d=$(mktemp -d) && cd \"$d\"; x",
        "[ -d build ] && cd build; x",
        "if [ -d missing ]; then cd missing; x; cd ..; fi",
        "for d in */; do (cd \"$d\"; x); done",
    ] {
        assert_eq!(folder_of_x(line), None, "{line}");
    }
}
