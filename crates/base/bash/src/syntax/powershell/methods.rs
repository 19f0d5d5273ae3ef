//! Properties and method calls. The .NET methods that download or destroy become commands.

use tenter_text::listed;

use super::strings::is_name_character;
use super::{Parser, is_line_break, opaque, value_of};
use crate::syntax::{ELEMENT_SEPARATOR, Piece, READ_ONLY_HOME, Stage, Statement};

/// Members that give the path or the text that their object stands for.
const SAME_VALUE: &str = "fullname path providerpath pspath tostring trim";

impl Parser<'_> {
    /// Applies the `.name`, `::name(…)` and `[…]` that come next to `value`, or to a type.
    pub(super) fn members(&mut self, mut value: Vec<Piece>, mut type_name: &str) -> Vec<Piece> {
        loop {
            if self.cursor.eat("[") {
                self.cursor.count_token();
                value.extend(self.index());
                value = opaque(value);
                continue;
            }
            let rest = self.cursor.rest;
            let after = [".", "?.", "::"].into_iter().find_map(|dot| rest.strip_prefix(dot));
            // A line may end in the dot.
            let after =
                after.map(|it| if it.starts_with(is_line_break) { it.trim_start() } else { it });
            let Some(after) = after.filter(|it| it.starts_with(is_name_character)) else {
                return value;
            };
            self.cursor.rest = after;
            let name = self.cursor.take_until(|c| !is_name_character(c)).to_lowercase();
            self.cursor.count_token();
            let arguments = self.cursor.eat("(").then(|| value_of(self.list_until(")")));
            value = match arguments {
                _ if listed(SAME_VALUE, &name) && is_empty(arguments.as_deref()) => value,
                Some(arguments) => call(value, std::mem::take(&mut type_name), &name, arguments),
                None => opaque(value),
            };
        }
    }
}

fn is_empty(arguments: Option<&[Piece]>) -> bool {
    arguments.is_none_or(|pieces| matches!(pieces, [Piece::Quoted(text)] if text.is_empty()))
}

fn call(
    mut object: Vec<Piece>,
    type_name: &str,
    method: &str,
    arguments: Vec<Piece>,
) -> Vec<Piece> {
    let class = type_name.trim_matches(['[', ']']).rsplit('.').next().unwrap_or_default();
    let class = class.to_lowercase();
    if class == "scriptblock" && method == "create" {
        return arguments;
    }
    if method == "getfolderpath"
        && let Some(folder) = personal_folder(&arguments)
    {
        return vec![Piece::variable(READ_ONLY_HOME), Piece::Quoted(folder.to_owned())];
    }
    let mut arguments = split(arguments).into_iter();
    let mut next = || arguments.next().unwrap_or_default();
    let text = |text: &str| vec![Piece::Quoted(text.to_owned())];
    let command = match (class.as_str(), method) {
        ("", "downloadstring") => Some(Stage::call("curl", [next()])),
        ("", "downloadfile") => Some(Stage::call("curl", [next(), text("-o"), next()])),
        ("", "delete") if !matches!(object[..], [Piece::Opaque(_)]) => {
            Some(removal(std::mem::take(&mut object), &next()))
        }
        ("file" | "directory", "delete") => Some(removal(next(), &next())),
        ("file", "writealltext" | "writealllines" | "writeallbytes") => {
            Some(Stage::call("set-content", [next()]))
        }
        _ => None,
    };
    object.extend(arguments.flatten());
    object.extend(command.into_iter().flat_map(|stage| value_of(vec![Statement::of(stage)])));
    opaque(object)
}

/// Where the folder of `[Environment]::GetFolderPath(name)` is within the home folder.
fn personal_folder(name: &[Piece]) -> Option<&'static str> {
    let [Piece::Quoted(name)] = name else { return None };
    match name.to_lowercase().as_str() {
        "userprofile" => Some(""),
        "desktop" => Some("/Desktop"),
        "mydocuments" | "personal" => Some("/Documents"),
        "mymusic" => Some("/Music"),
        "mypictures" => Some("/Pictures"),
        "myvideos" => Some("/Videos"),
        _ => None,
    }
}

fn removal(path: Vec<Piece>, is_recursive: &[Piece]) -> Stage {
    let recurses = matches!(is_recursive, [Piece::Variable { name, .. }] if name == "TRUE");
    let switch = recurses.then(|| vec![Piece::Quoted("-recurse".to_owned())]);
    Stage::call("remove-item", [path].into_iter().chain(switch))
}

fn split(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let mut arguments = Vec::new();
    let mut current = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Quoted(text) if text.chars().eq([ELEMENT_SEPARATOR]) => {
                arguments.push(std::mem::take(&mut current));
            }
            piece => current.push(piece),
        }
    }
    arguments.push(current);
    arguments
}
