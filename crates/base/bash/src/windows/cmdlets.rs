//! The cmdlets that destroy something, run something, or pick the files for one that does.

use tenter_text::listed;

use super::parameters::Parameters;
use super::paths::{Paths, is_in_other_provider, search, split_name};
use super::{cmd, command, disk, elements, program};
use crate::walk::MOST_WORDS;
use crate::{UNKNOWN, Word};

/// Aliases that are real programs off Windows. With flags such as `-rf`, that is what is meant.
const POSIX_NAMES: &str = "rm rmdir cp mv ls cat tee sort mkdir";

/// Every path is paired with every filter. Beyond these many, the names count as unknown.
const MOST_FILTERS: usize = 16;
const MOST_FILTERED_PATHS: usize = 256;

struct Cmdlet {
    /// Its name and its aliases.
    names: &'static str,
    /// In the notation of [`Parameters::bind`].
    parameters: &'static str,
    equivalent: fn(&Call) -> Vec<Word>,
}

const WRITES: &str = "path# value# append force noclobber nonewline inputobject= width= variable=";
const TRANSFERS: &str = "path# destination# recurse force container filter= include= exclude=";

const CMDLETS: &[Cmdlet] = &[
    Cmdlet {
        names: "remove-item ri rm del erase rd rmdir",
        parameters: "path# recurse force filter= include= exclude= stream=",
        equivalent: remove,
    },
    Cmdlet {
        names: "get-childitem gci ls dir",
        parameters: "path# filter# recurse force file directory hidden name include= exclude= \
            depth= attributes=",
        equivalent: list_children,
    },
    Cmdlet {
        names: "get-item gi resolve-path rvpa convert-path cvpa",
        parameters: "path# force",
        equivalent: |call| command("ls -d", call.paths_or_input()),
    },
    Cmdlet { names: "copy-item cpi cp copy", parameters: TRANSFERS, equivalent: copy },
    Cmdlet { names: "move-item mi mv move", parameters: TRANSFERS, equivalent: move_items },
    Cmdlet { names: "rename-item rni ren", parameters: "path# newname# force", equivalent: rename },
    Cmdlet {
        names: "set-content out-file tee-object tee export-csv export-clixml",
        parameters: WRITES,
        equivalent: |call| {
            let keeps = call.parameters.has("append noclobber");
            command(if keeps { "tee -a" } else { "tee" }, call.paths("path"))
        },
    },
    Cmdlet {
        names: "add-content ac",
        parameters: WRITES,
        equivalent: |call| command("tee -a", call.paths("path")),
    },
    Cmdlet {
        names: "clear-content clc",
        parameters: "path# force filter= include= exclude=",
        equivalent: |call| command("truncate -s 0", call.filtered(call.paths_or_input())),
    },
    Cmdlet {
        names: "new-item ni mkdir md",
        parameters: "path# force itemtype= type= name= value= target=",
        equivalent: create,
    },
    Cmdlet {
        names: "get-content gc cat type",
        parameters: "path# raw wait tail= totalcount= head= first= last=",
        equivalent: |call| command("cat", call.paths_or_input()),
    },
    Cmdlet {
        names: "set-location sl cd chdir",
        parameters: "path#",
        equivalent: |call| command("cd", call.paths("path")),
    },
    Cmdlet {
        names: "push-location pushd",
        parameters: "path# stackname=",
        equivalent: |call| command("pushd", call.paths_or_here("path")),
    },
    Cmdlet { names: "pop-location", parameters: "", equivalent: |_| command("popd", []) },
    Cmdlet { names: "get-location gl", parameters: "", equivalent: |_| command("pwd", []) },
    Cmdlet {
        names: "test-path",
        parameters: "path# pathtype=",
        equivalent: |call| command("test -d", call.paths("path")),
    },
    Cmdlet { names: "join-path", parameters: "path# childpath# resolve", equivalent: join_path },
    Cmdlet {
        names: "split-path",
        parameters: "path# parent leaf",
        equivalent: |call| {
            let program = if call.parameters.has("leaf") { "basename" } else { "dirname" };
            command(program, call.paths_or_input())
        },
    },
    Cmdlet {
        names: "where-object where ?",
        parameters: "eq like match in contains gt ge lt le ne not notlike notmatch notin notcontains",
        equivalent: |call| {
            let excludes = call.parameters.has("ne not notlike notmatch notin notcontains");
            let selects = call.parameters.has("eq like match in contains gt ge lt le");
            command(if excludes && !selects { "cat" } else { "grep" }, [])
        },
    },
    Cmdlet {
        names: "select-object select sort-object sort out-string",
        parameters: "first= last= skip= skiplast= index= property# expandproperty= descending unique",
        equivalent: |call| {
            let selects = call.parameters.has("first last skip skiplast index");
            command(if selects { "grep" } else { "cat" }, [])
        },
    },
    Cmdlet {
        names: "write-output write",
        parameters: "inputobject# noenumerate",
        equivalent: |call| command("echo", call.all_values("inputobject")),
    },
    Cmdlet {
        names: "invoke-webrequest iwr invoke-restmethod irm",
        parameters: "uri# outfile= usebasicparsing method= headers= body= contenttype= timeoutsec=",
        equivalent: download,
    },
    Cmdlet { names: "invoke-expression iex", parameters: "command#", equivalent: evaluate },
    Cmdlet {
        names: "start-process saps start",
        parameters: "path# argumentlist# args= wait nonewwindow workingdirectory= verb= \
            windowstyle= redirectstandardoutput= redirectstandarderror=",
        equivalent: start_process,
    },
    Cmdlet {
        names: "format-volume clear-disk remove-partition",
        parameters: "driveletter# number= disknumber= partitionnumber= filesystem= force full",
        equivalent: |call| {
            let name = call.parameters.values("driveletter number disknumber").next();
            command("mkfs", [disk(&name.unwrap_or(call.input).text)])
        },
    },
    Cmdlet { names: "stop-computer", parameters: "force", equivalent: |_| command("shutdown", []) },
    Cmdlet {
        names: "restart-computer",
        parameters: "force",
        equivalent: |_| command("reboot", []),
    },
];

/// The equivalent of the cmdlet that is called `name` in lower case, if it is in the table.
pub(super) fn translate(
    name: &str,
    arguments: &[Word],
    input: &Word,
    paths: &Paths,
) -> Option<Vec<Word>> {
    let name = name.strip_prefix("microsoft.powershell.management\\").unwrap_or(name);
    let cmdlet = CMDLETS.iter().find(|cmdlet| listed(cmdlet.names, name))?;
    // `rd /s /q` is written out of habit, and shows what is meant.
    if listed("rd rmdir del erase", name) && arguments.iter().any(cmd::is_switch) {
        return cmd::translate_builtin(name, arguments, paths);
    }
    let parameters = Parameters::bind(cmdlet.parameters, arguments);
    if listed(POSIX_NAMES, name) && (parameters.has_unknown || !parameters.surplus.is_empty()) {
        return None;
    }
    if parameters.has("whatif wi") {
        return Some(command("true", []));
    }
    Some((cmdlet.equivalent)(&Call { name, parameters, input, paths }))
}

/// Whether the arguments of a cmdlet say that its failure ends the line.
pub(crate) fn stops_on_error(arguments: &[Word]) -> bool {
    let parameters = Parameters::bind("", arguments);
    parameters.values("erroraction ea").any(|action| action.text.eq_ignore_ascii_case("stop"))
}

struct Call<'a> {
    name: &'a str,
    parameters: Parameters,
    input: &'a Word,
    paths: &'a Paths,
}

impl Call<'_> {
    fn all_values(&self, names: &'static str) -> Vec<Word> {
        self.parameters.values(names).chain(&self.parameters.surplus).cloned().collect()
    }

    fn files<'w>(&self, words: impl Iterator<Item = &'w Word>) -> Vec<Word> {
        words.filter(|it| !is_in_other_provider(it)).map(|it| self.paths.resolve(it)).collect()
    }

    fn paths(&self, names: &'static str) -> Vec<Word> {
        self.files(self.parameters.values(names))
    }

    fn paths_or_here(&self, names: &'static str) -> Vec<Word> {
        if self.parameters.has(names) { self.paths(names) } else { vec![Word::literal(".")] }
    }

    fn paths_or_input(&self) -> Vec<Word> {
        if self.parameters.has("path") {
            self.paths("path")
        } else {
            self.files(elements(self.input).iter())
        }
    }

    /// What `-Filter` and `-Include` leave of `paths`. `-Exclude` leaves nearly all.
    fn filtered(&self, paths: Vec<Word>) -> Vec<Word> {
        let mut names: Vec<_> = self.parameters.values("filter include").cloned().collect();
        if names.is_empty() {
            return paths;
        }
        if names.len() > MOST_FILTERS || paths.len() > MOST_FILTERED_PATHS {
            names = vec![Word::literal(UNKNOWN)];
        }
        let recurses = self.parameters.has("recurse depth");
        let searches = paths.iter().flat_map(|path| {
            let folder = if path.is_pattern { split_name(path).0 } else { path.clone() };
            names.iter().map(move |name| search(&folder, &name.text, recurses))
        });
        searches.collect()
    }

    fn sources_and_destination(&self) -> impl Iterator<Item = Word> {
        self.filtered(self.paths_or_input()).into_iter().chain(self.paths_or_here("destination"))
    }
}

fn remove(call: &Call) -> Vec<Word> {
    let start = match (call.parameters.has("recurse"), call.parameters.has("force")) {
        (true, true) => "rm -rf",
        (true, false) => "rm -r",
        (false, true) => "rm -f",
        (false, false) => "rm",
    };
    command(start, call.filtered(call.paths_or_input()))
}

fn list_children(call: &Call) -> Vec<Word> {
    let is_piped = !call.parameters.has("path") && call.input.text.contains(|c| c != UNKNOWN);
    let paths = if is_piped { call.paths_or_input() } else { call.paths_or_here("path") };
    if call.parameters.has("filter include") {
        return command("ls -d", call.filtered(paths));
    }
    let children = paths.iter().map(|path| match split_name(path) {
        (folder, name) if name.contains(['*', '?']) => {
            search(&folder, name, call.parameters.has("recurse depth"))
        }
        _ => search(path, "*", false),
    });
    command("ls -d", children)
}

fn copy(call: &Call) -> Vec<Word> {
    let start = if call.parameters.has("recurse") { "cp -r" } else { "cp" };
    command(start, call.sources_and_destination())
}

fn move_items(call: &Call) -> Vec<Word> {
    let overwrites = call.parameters.has("force") || call.name == "mv";
    command(if overwrites { "mv" } else { "mv -n" }, call.sources_and_destination())
}

fn rename(call: &Call) -> Vec<Word> {
    let paths = call.paths_or_input();
    let name = call.parameters.values("newname").next();
    let renamed =
        paths.first().zip(name).map(|(path, name)| search(&split_name(path).0, &name.text, false));
    command("mv -n", paths.into_iter().chain(renamed))
}

fn create(call: &Call) -> Vec<Word> {
    let kind = call.parameters.values("itemtype type").next().map(|kind| kind.text.to_lowercase());
    let start = match kind.as_deref() {
        _ if listed("mkdir md", call.name) => "mkdir -p",
        Some(kind) if kind.starts_with('d') => "mkdir -p",
        _ if call.parameters.has("force") => "truncate -s 0",
        _ => "touch",
    };
    let paths = call.paths_or_here("path");
    match call.parameters.values("name").next() {
        Some(name) => command(start, paths.iter().map(|folder| search(folder, &name.text, false))),
        None => command(start, paths),
    }
}

fn join_path(call: &Call) -> Vec<Word> {
    let children = Word::join_with('/', &call.all_values("childpath"));
    let parents = call.paths_or_input();
    let joined = parents.iter().map(|parent| search(parent, &children.text, false));
    command("echo", joined)
}

fn download(call: &Call) -> Vec<Word> {
    let mut words = command("curl", call.parameters.values("uri").cloned());
    if let Some(method) = call.parameters.values("method").next() {
        words.extend(command("-X", [method.with_text(method.text.to_uppercase())]));
    }
    if call.parameters.has("outfile") {
        words.extend(command("-o", call.paths("outfile")));
    }
    words
}

fn evaluate(call: &Call) -> Vec<Word> {
    let Some(code) = call.parameters.values("command").next() else { return command("pwsh", []) };
    // `"& { $(irm address) } -Option"` is how a download is given arguments.
    let in_block =
        code.text.split_once('}').map(|(start, _)| start.trim_matches(['&', '.', '{', ' ']));
    if in_block.is_some_and(|inner| inner.chars().eq([UNKNOWN])) {
        return command("eval", [code.with_text(UNKNOWN)]);
    }
    command("eval", call.all_values("command"))
}

/// The program splits its arguments at blanks, whichever element they came from.
fn start_process(call: &Call) -> Vec<Word> {
    let name = call.parameters.values("path").next().cloned().unwrap_or_default();
    let line = Word::join(call.parameters.values("argumentlist args"));
    let is_quoted = [false, true].into_iter().cycle();
    let parts = line.text.split('"').zip(is_quoted).flat_map(|(part, is_quoted)| {
        if is_quoted { vec![part] } else { part.split_whitespace().collect() }
    });
    let arguments: Vec<_> = parts.take(MOST_WORDS).map(|it| line.with_text(it)).collect();
    let words = program(&name, &arguments, call.paths);
    match call.paths("workingdirectory").pop() {
        Some(folder) => command("env -C", [folder].into_iter().chain(words)),
        None => words,
    }
}
