//! The data formats, and how to tell a template of one from the real thing.

use std::path::Path;

use jsonc_parser::{CollectOptions, ParseOptions};
use serde::de::IgnoredAny;

use crate::syntax::Fault;

/// Parts of the path of a `.json` file whose reader takes comments and trailing commas.
const TAKES_COMMENTS: [&str; 20] = [
    "tsconfig",
    "jsconfig",
    ".vscode",
    ".zed",
    "devcontainer",
    ".eslintrc",
    ".babelrc",
    "deno.",
    "turbo.",
    "biome.",
    "appsettings",
    "launchsettings",
    "typedoc",
    "wrangler.",
    "rush.",
    "oxlintrc",
    "swcrc",
    "jshintrc",
    "api-extractor",
    "language-configuration",
];

const COMMENTS_AND_TRAILING_COMMAS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    JsonWithComments,
    Toml,
    Yaml,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        let parts = path.iter().rev().take(2).map(|part| part.to_string_lossy().to_lowercase());
        let takes_comments =
            || parts.into_iter().any(|part| TAKES_COMMENTS.iter().any(|name| part.contains(name)));
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "json" if !takes_comments() => Self::Json,
            "json" | "jsonc" => Self::JsonWithComments,
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            _ => return None,
        })
    }

    /// The first syntax error, unless `text` is empty, a template, or too deep for the parser.
    pub fn fault(self, text: &str) -> Option<Fault> {
        let (name, line, cause) = match self {
            Self::Json => {
                let error = serde_json::from_str::<IgnoredAny>(text).err()?;
                ("JSON", error.line(), error.to_string().split(" at line").next()?.to_owned())
            }
            Self::JsonWithComments => {
                let error = jsonc_parser::parse_to_ast(
                    text,
                    &CollectOptions::default(),
                    &COMMENTS_AND_TRAILING_COMMAS,
                )
                .err()?;
                ("JSON", error.line_display(), error.kind().to_string())
            }
            Self::Toml => {
                let error = toml::de::DeTable::parse(text).err()?;
                let before = text.as_bytes().get(..error.span().map_or(0, |span| span.start))?;
                ("TOML", before.split(|&byte| byte == b'\n').count(), error.message().to_owned())
            }
            Self::Yaml => {
                let error = saphyr_parser::Parser::new_from_str(text).find_map(Result::err)?;
                ("YAML", error.marker().line(), error.info().to_owned())
            }
        };
        let is_too_deep = ["recurs", "nesting"].iter().any(|word| cause.contains(word));
        let is_excused = is_too_deep || text.trim().is_empty() || self.is_template(text, line);
        (!is_excused).then(|| Fault { line, what: format!("invalid {name}: {cause}") })
    }

    /// Whether a template engine's marks explain an error in `line`: they begin some line, or stand
    /// in that one. In JSON and TOML a string holds them without harm, and in YAML `${` is text.
    fn is_template(self, text: &str, line: usize) -> bool {
        const MARKS: [&str; 3] = ["{{", "{%", "<%"];
        let faulty = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let bare = match self {
            Self::Yaml => faulty.replace("${", ""),
            _ => faulty
                .replace("\\\"", "")
                .split('"')
                .step_by(2)
                .collect::<String>()
                .replace("${", "<%"),
        };
        let opens = |text: &str| {
            MARKS
                .iter()
                .any(|mark| text.strip_prefix(mark).is_some_and(|rest| !rest.trim().is_empty()))
        };
        text.lines().any(|line| opens(line.trim_start()))
            || bare.char_indices().any(|(at, _)| opens(&bare[at..]))
    }
}
